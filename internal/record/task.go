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

// Grade is an answer with its score.
type Grade struct {
	Answer
	Grading
}

// Validate names a field that a report cannot do without.
func (g *Grade) Validate() error {
	switch {
	case g.Task == "":
		return missing("task")
	case g.Arm == "":
		return missing("arm")
	case g.Metrics == nil:
		return missing("metrics")
	}
	return nil
}

// Grading is the part of a grade that dokimi-grade writes.
type Grading struct {
	Metrics *Metrics `json:"metrics"`
	Matches []Match  `json:"matches"`
	// Gold is the task's threads as they were when graded.
	Gold []GoldThread `json:"gold"`
	// Chance is the expected score of as many findings placed at random.
	Chance *Chance `json:"chance"`
	// Failure says why the answer scores 0 whatever it holds.
	Failure Optional `json:"failure"`
}

// The ways in which an attempt fails.
const (
	FailureReviewer   = "reviewer_failed"
	FailureNoFindings = "no_findings_block"
)

// Metrics is the score of one answer.
type Metrics struct {
	Recall          float64  `json:"recall"`
	RecallAddressed *float64 `json:"recall_addressed"`
	PrecisionProxy  float64  `json:"precision_proxy"`
	Findings        int      `json:"n_findings"`
	Threads         int      `json:"n_threads"`
	Severe          int      `json:"n_severe"`
}

// Chance is the score of findings placed at random on the changed lines.
type Chance struct {
	Recall          float64  `json:"recall"`
	RecallAddressed *float64 `json:"recall_addressed"`
}

// Match pairs a gold thread with the finding that hit it.
type Match struct {
	Thread   string  `json:"thread"`
	Distance int     `json:"distance"`
	Finding  Finding `json:"finding"`
}

// GoldThread is an entry of a task's gold, as far as grading needs it.
type GoldThread struct {
	ID        string   `json:"id"`
	File      string   `json:"file"`
	Line      int      `json:"line"`
	StartLine int      `json:"start_line,omitempty"`
	Kind      string   `json:"kind"`
	Comment   string   `json:"comment"`
	Addressed bool     `json:"addressed"`
	URL       Optional `json:"url"`
}

func notOneOf(field, found string, allowed ...string) error {
	return fmt.Errorf("field %q must be one of %s, found %q", field, strings.Join(allowed, ", "), found)
}
