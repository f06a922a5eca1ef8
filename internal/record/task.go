package record

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
)

// Task is what dokimi-emit did with one task directory.
type Task struct {
	Type   string `json:"type"`
	ID     string `json:"id"`
	Dir    string `json:"dir"`
	Status string `json:"status"`
	// Threads counts the gold; Edits the maintainer's edits that were kept;
	// Removed the entries of an earlier run that this stream lacks.
	Threads int    `json:"threads"`
	Edits   int    `json:"edits,omitempty"`
	Removed int    `json:"removed,omitempty"`
	Error   string `json:"error,omitempty"`
}

// The statuses of a task. A failed task's directory is as it was.
const (
	TaskCreated   = "created"
	TaskUpdated   = "updated"
	TaskUnchanged = "unchanged"
	TaskFailed    = "failed"
)

// Validate names a field that the later stages cannot do without.
func (t *Task) Validate() error {
	if t.Dir == "" {
		return missing("dir")
	}
	return nil
}

// Check is dokimi-check's verdict on a task.
type Check struct {
	Type     string   `json:"type"`
	Task     string   `json:"task"`
	Dir      string   `json:"dir"`
	OK       bool     `json:"ok"`
	Problems []string `json:"problems"`
	Warnings []string `json:"warnings"`
}

// NewCheck is that of the task in dir, before anything is found wrong with it.
func NewCheck(dir string) Check {
	absolute, _ := filepath.Abs(dir) // so that "." has a name too
	return Check{Type: TypeCheck, Task: filepath.Base(absolute), Dir: dir, OK: true, Problems: []string{}, Warnings: []string{}}
}

// Fail adds a problem.
func (c *Check) Fail(format string, args ...any) {
	c.OK, c.Problems = false, append(c.Problems, fmt.Sprintf(format, args...))
}

// ArmRaw is the arm that has the guidance of each task's base.
const ArmRaw = "guidance:raw"

// Attempt identifies one run of a reviewer.
type Attempt struct {
	Task string `json:"task"`
	Dir  string `json:"dir"`
	Arm  string `json:"arm"`
	Rep  int    `json:"rep"`
}

// Answer is a reviewer's raw output for one attempt.
type Answer struct {
	Type string `json:"type"`
	Attempt
	// ArmIndex is the position of its reviewer and arm on the command line, which
	// keeps the baseline the same in whatever order shards are joined.
	ArmIndex  int    `json:"arm_index"`
	Workspace string `json:"workspace"`
	Answer    string `json:"answer"`
	// Error says how the reviewer failed.
	Error string `json:"error,omitempty"`
	// Unreadable says why an answer that did not fail holds no list of findings, and so is a failure too.
	Unreadable string `json:"unreadable,omitempty"`
	Usage
	// GuidanceCommit is what the revision of a guidance:rev arm resolved to.
	GuidanceCommit string `json:"guidance_commit,omitempty"`
	// Headings name the rules of the guidance that the reviewer had: its sections and list items.
	Headings []string `json:"headings,omitempty"`
	// ListHeadings are the headings over those items.
	ListHeadings []string `json:"list_headings,omitempty"`
	// Reviewer is its name.
	Reviewer string `json:"reviewer,omitempty"`
	// Model is the one that the answer names.
	Model string `json:"model,omitempty"`
	// Planned counts the answers of the whole run, in all its shards, and Run names that run.
	Planned int    `json:"planned,omitempty"`
	Run     string `json:"run,omitempty"`
	// DraftedFrom counts the tasks that the run left out, since an arm was drafted from their pull requests.
	DraftedFrom int `json:"drafted_from_tasks,omitempty"`
	// Trial marks a stored answer under guidance with one rule left out. It is no arm's, and counts for nothing.
	Trial any `json:"leave_one_out,omitempty"`
	// Warnings hold for the task. They are worded to be counted over tasks.
	Warnings []string `json:"warnings,omitempty"`
}

// Failed says how the reviewer failed or what it printed in place of findings, or is empty.
func (a *Answer) Failed() string { return cmp.Or(a.Error, a.Unreadable) }

// Usage is what one call took. A member is nil where the reviewer does not say.
type Usage struct {
	CostUSD      *float64 `json:"cost_usd"`
	InputTokens  *int     `json:"input_tokens"`
	OutputTokens *int     `json:"output_tokens"`
	// Seconds is measured, and nil only in an answer that was stored without.
	Seconds *float64 `json:"seconds"`
}

// Validate names a field that grading cannot do without.
func (a *Answer) Validate() error {
	if a.Dir == "" {
		return missing("dir")
	}
	return nil
}

// Estimate is what a dry run counts. Each stage adds its own calls.
type Estimate struct {
	Type  string `json:"type"`
	Tasks int    `json:"tasks"`
	// Calls are still to be made; Stored are answered already.
	Calls  int `json:"calls"`
	Stored int `json:"stored"`
	// CostUSD is what the calls would cost, if they are like the stored ones.
	CostUSD *float64 `json:"cost_usd,omitempty"`
	// JudgeCalls is the most calls of a judge, as far as the stages that it has passed will make them.
	JudgeCalls int `json:"judge_calls"`
	// Arms counts each reviewer's. Comments counts those of the tasks, and Pairings each of them in each answer.
	Arms     int `json:"arms,omitempty"`
	Comments int `json:"comments,omitempty"`
	Pairings int `json:"pairings,omitempty"`
}

// Probe says which of an arm's guidance files reached the reviewer.
type Probe struct {
	Type     string       `json:"type"`
	Task     string       `json:"task"`
	Arm      string       `json:"arm"`
	Reviewer string       `json:"reviewer,omitempty"`
	Files    []ProbedFile `json:"files"`
	Error    string       `json:"error,omitempty"`
}

// ProbedFile is a file in which a marker word was planted.
type ProbedFile struct {
	Path    string `json:"path"`
	Reached bool   `json:"reached"`
}

func notOneOf(field, found string, allowed ...string) error {
	return fmt.Errorf("field %q must be one of %s, found %q", field, strings.Join(allowed, ", "), found)
}
