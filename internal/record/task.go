package record

import (
	"fmt"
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
	// ArmIndex is the arm's position on the command line, which keeps the
	// baseline the same in whatever order shards are joined.
	ArmIndex  int    `json:"arm_index"`
	Workspace string `json:"workspace"`
	Answer    string `json:"answer"`
	// Error says how the reviewer failed.
	Error string `json:"error,omitempty"`
	// GuidanceCommit is what the revision of a guidance:rev arm resolved to.
	GuidanceCommit string `json:"guidance_commit,omitempty"`
	// Headings are those of the guidance that the reviewer had.
	Headings []string `json:"headings,omitempty"`
	// Reviewer is its command line, or its --reviewer-id.
	Reviewer string `json:"reviewer,omitempty"`
	// Planned counts the answers of the whole run, in all its shards, and Run names that run.
	Planned int    `json:"planned,omitempty"`
	Run     string `json:"run,omitempty"`
	// Warnings hold for the task. They are worded to be counted over tasks.
	Warnings []string `json:"warnings,omitempty"`
}

// Validate names a field that grading cannot do without.
func (a *Answer) Validate() error {
	if a.Dir == "" {
		return missing("dir")
	}
	return nil
}

// Estimate is what dokimi-run --dry-run counts.
type Estimate struct {
	Type  string `json:"type"`
	Tasks int    `json:"tasks"`
	// Calls are still to be made; Stored are answered already.
	Calls  int `json:"calls"`
	Stored int `json:"stored"`
}

// Probe says which of an arm's guidance files reached the reviewer.
type Probe struct {
	Type  string       `json:"type"`
	Task  string       `json:"task"`
	Arm   string       `json:"arm"`
	Files []ProbedFile `json:"files"`
	Error string       `json:"error,omitempty"`
}

// ProbedFile is a file in which a marker word was planted.
type ProbedFile struct {
	Path    string `json:"path"`
	Reached bool   `json:"reached"`
}

func notOneOf(field, found string, allowed ...string) error {
	return fmt.Errorf("field %q must be one of %s, found %q", field, strings.Join(allowed, ", "), found)
}
