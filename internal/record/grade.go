package record

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
)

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

// IsWhole reports whether what the answer lacks is what its reviewer missed.
func (g *Grade) IsWhole() bool { return g.Failure == "" && g.Partial == "" }

var prInTaskID = regexp.MustCompile(`^review_replay_pr(\d{1,9})`)

// PR is the pull request of its task. A task that names none stands for one of its own.
func (g *Grade) PR() PRKey {
	if g.Source != nil {
		return PRKey{g.Source.Repo, g.Source.Number}
	}
	if found := prInTaskID.FindStringSubmatch(g.Task); found != nil {
		number, _ := strconv.Atoi(found[1]) // the pattern admits only digits
		return PRKey{Number: number}
	}
	return PRKey{Repo: Optional(g.Task)}
}

// Grading is the part of a grade that dokimi-grade writes.
type Grading struct {
	Metrics *Metrics `json:"metrics"`
	Matches []Match  `json:"matches"`
	// Points is nil in a grade of format 1. PointsBy is ByJudge only if the judge
	// answered every question. Unjudged counts those on which it failed, and the text stands.
	Points   []Point `json:"points"`
	PointsBy string  `json:"points_by,omitempty"`
	Unjudged int     `json:"unjudged,omitempty"`
	// JudgeError is the first of those failures.
	JudgeError string `json:"judge_error,omitempty"`
	// GraderPoints is Points before a person's decisions, where those changed it.
	GraderPoints []Point `json:"grader_points,omitzero"`
	// SparePoints are the other findings that make a credited comment's point, the likeliest first.
	// The next one counts when a person refuses a credit.
	SparePoints []Point `json:"spare_points,omitempty"`
	// Gold is the task's threads as they were when graded, less the Dropped ones.
	Gold     []GoldThread `json:"gold"`
	Dropped  []GoldThread `json:"dropped,omitempty"`
	Findings []Finding    `json:"findings"`
	Window   int          `json:"window,omitempty"`
	// Chance is the expected score of as many findings placed at random.
	Chance *Chance `json:"chance"`
	// Failure says why the answer scores 0 whatever it holds.
	Failure Optional `json:"failure"`
	// Partial says why the findings may not be all that the tool would have reported.
	Partial string `json:"partial,omitempty"`
	// Warning says what in the answer was not read as its writer may have meant.
	Warning string  `json:"warning,omitempty"`
	Source  *Source `json:"source,omitempty"`
}

// PointsOfGrader is Points without a person's decisions.
func (g *Grading) PointsOfGrader() []Point {
	if g.GraderPoints != nil {
		return g.GraderPoints
	}
	return g.Points
}

// PointsOn lists what the grader would credit for a comment: its own point, and then the spare ones.
func (g *Grading) PointsOn(thread string) []Point {
	all := slices.Concat(g.PointsOfGrader(), g.SparePoints)
	return slices.DeleteFunc(all, func(point Point) bool { return point.Thread != thread })
}

// The ways in which an attempt fails.
const (
	FailureReviewer   = "reviewer_failed"
	FailureNoFindings = "no_findings_block"
)

// Source is the pull request that a task was made of.
type Source struct {
	Repo     Optional `json:"repo"`
	Number   int      `json:"number"`
	URL      Optional `json:"url"`
	MergedAt Optional `json:"merged_at"`
	// ReviewedAt is the time of the task's first comment.
	ReviewedAt Optional `json:"reviewed_at"`
	// AddressedLeftOut counts its addressed comments that are in no task.
	AddressedLeftOut int `json:"addressed_left_out"`
}

// Metrics is the score of one answer.
type Metrics struct {
	Recall          float64  `json:"recall"`
	RecallAddressed *float64 `json:"recall_addressed"`
	PrecisionProxy  float64  `json:"precision_proxy"`
	Findings        int      `json:"n_findings"`
	Threads         int      `json:"n_threads"`
	Severe          int      `json:"n_severe"`
	RecallSamePoint *float64 `json:"recall_same_point"`
}

// Chance is the score of findings placed at random on the changed lines.
type Chance struct {
	Recall          float64  `json:"recall"`
	RecallAddressed *float64 `json:"recall_addressed"`
	// ByThread is how often each comment is hit, by its id.
	ByThread map[string]float64 `json:"by_thread,omitempty"`
}

// Match pairs a gold thread with the finding that hit its place.
type Match struct {
	Thread   string  `json:"thread"`
	Distance int     `json:"distance"`
	Finding  Finding `json:"finding"`
}

// Point pairs a gold thread with a finding that makes its point.
type Point struct {
	Thread  string  `json:"thread"`
	Finding Finding `json:"finding"`
	By      string  `json:"by"`
	Reason  string  `json:"reason,omitempty"`
}

// PointOn returns the first of some points that is on a thread, or nil.
func PointOn(points []Point, thread string) *Point {
	if i := slices.IndexFunc(points, func(point Point) bool { return point.Thread == thread }); i >= 0 {
		return &points[i]
	}
	return nil
}

// GoldThread is an entry of a task's gold, as far as grading needs it.
type GoldThread struct {
	ID        string  `json:"id"`
	File      string  `json:"file"`
	Line      int     `json:"line"`
	StartLine int     `json:"start_line,omitempty"`
	Kind      string  `json:"kind"`
	Comment   string  `json:"comment"`
	Addressed bool    `json:"addressed"`
	Outcome   Outcome `json:"outcome,omitempty"`
	// Reviewer wrote the comment, and Reply is the author's first.
	Reviewer Optional `json:"reviewer,omitempty"`
	Reply    Optional `json:"reply,omitempty"`
	URL      Optional `json:"url"`
	// Code is its lines, where the patch shows them.
	Code string `json:"code,omitempty"`
	// Overridden names what a person decided: "addressed", "kind" or "credit".
	Overridden []string `json:"overridden,omitempty"`
	// OutcomeBefore and KindBefore are what an undo brings back.
	OutcomeBefore Outcome `json:"outcome_before,omitempty"`
	KindBefore    string  `json:"kind_before,omitempty"`
}

// UndecidedOutcome is its outcome without an override. In a gold that was edited, Addressed counts.
func (t GoldThread) UndecidedOutcome() Outcome {
	switch {
	case t.OutcomeBefore != "":
		return t.OutcomeBefore
	case t.Addressed:
		return Fixed
	case t.Outcome == "" || t.Outcome == Fixed:
		return Ignored
	}
	return t.Outcome
}

// UndecidedKind is its kind without an override.
func (t GoldThread) UndecidedKind() string {
	if slices.Contains(t.Overridden, "kind") {
		return cmp.Or(t.KindBefore, UnknownKind)
	}
	return t.Kind
}
