package taskdir

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"

	"dokimi/internal/git"
	"dokimi/internal/guidance"
	"dokimi/internal/record"
	"dokimi/internal/stream"
)

// The fixed values of task.json.
const (
	Family        = "review"
	Grader        = "dokimi:review_replay"
	DefaultWindow = 5
)

// Spec is task.json.
type Spec struct {
	ID          string `json:"id"`
	Family      string `json:"family"`
	Base        string `json:"base"`
	Prompt      string `json:"prompt"`
	Grader      string `json:"grader"`
	Score       Score  `json:"score"`
	ReviewPatch string `json:"review_patch"`
	Gold        string `json:"gold"`
	Window      int    `json:"window,omitempty"`

	SourceRepo     record.Optional `json:"source_repo,omitempty"`
	SourcePR       int             `json:"source_pr,omitempty"`
	SourceURL      record.Optional `json:"source_url,omitzero"`
	ReviewedCommit record.Optional `json:"reviewed_commit,omitzero"`
	MergeCommit    record.Optional `json:"merge_commit,omitzero"`
	PatchFiles     []string        `json:"patch_files,omitzero"`
	LeftOutFiles   []string        `json:"left_out_files,omitzero"`
	GuidanceGlobs  []string        `json:"guidance_globs,omitzero"`
	EvalDir        string          `json:"eval_dir,omitempty"`
	PublicAt       record.Optional `json:"public_at,omitzero"`
	MergedAt       record.Optional `json:"merged_at,omitzero"`
	// AddressedLeftOut counts the pull request's addressed comments that are in no task.
	AddressedLeftOut int `json:"addressed_left_out,omitempty"`

	// Only tasks written for the format's own harness have these.
	SetupPatches   []json.RawMessage `json:"setup_patches,omitempty"`
	SetupPatch     string            `json:"setup_patch,omitempty"`
	TimeoutSeconds float64           `json:"timeout_s,omitempty"`
}

// Score names the metric of a task, and its best value.
type Score struct {
	Metric string `json:"metric"`
	// Max is a json.Number so that it is written as 1.0, as the format has it.
	Max json.Number `json:"max"`
}

// UnmarshalJSON refuses other keys, as the format does.
func (s *Score) UnmarshalJSON(data []byte) error {
	var fields stream.Fields
	var limit float64
	err := json.Unmarshal(data, &fields)
	metricErr := json.Unmarshal(fields.Get("metric"), &s.Metric)
	limitErr := json.Unmarshal(fields.Get("max"), &limit)
	if errors.Join(err, metricErr, limitErr) != nil || len(fields) != 2 {
		return errors.New(`field "score" must be an object with exactly a string "metric" and a number "max"`)
	}
	s.Max = json.Number(fields.Get("max"))
	return nil
}

// Scope returns the task's guidance files and evaluation folder.
func (s *Spec) Scope() guidance.Scope {
	return guidance.Scope{Globs: s.GuidanceGlobs, EvalDir: s.EvalDir}.OrFormatOne()
}

var revision = regexp.MustCompile(`^[0-9a-fA-F]{4,64}(?:[~^]\d*)*$`)

// defaultSpec has the values of the keys that a task may leave out.
func defaultSpec() Spec {
	return Spec{
		Window: DefaultWindow, Gold: GoldFile, ReviewPatch: PatchFile, Score: Score{Metric: "recall", Max: "1.0"},
	}
}

// Validate names each field that breaks the format.
func (s *Spec) Validate() error {
	var problems []error
	need := func(holds bool, field, must string) {
		if !holds {
			problems = append(problems, fmt.Errorf("field %q must be %s", field, must))
		}
	}
	need(record.ValidTaskID(s.ID), "id", "a folder name with no space or comma")
	need(revision.MatchString(s.Base), "base", "a SHA, which may be short or end in ^")
	need(s.Prompt != "", "prompt", "a text that is not empty")
	need(s.Grader == Grader || "dokimi:"+s.Grader == Grader, "grader", `"`+Grader+`"`)
	need(s.Score.Metric != "", "score", `an object with "metric" and "max"`)
	need(len(s.SetupPatches) == 0, "setup_patches",
		"empty: this program does not apply them, so fold them into the base")
	need(s.SetupPatch == "", "setup_patch", "empty: this program does not apply it, so fold it into the base")
	need(s.TimeoutSeconds >= 0, "timeout_s", "above 0")
	need(filepath.IsLocal(s.ReviewPatch), "review_patch", "a file inside the task directory")
	need(filepath.IsLocal(s.Gold), "gold", "a file inside the task directory")
	need(s.Window > 0, "window", "above 0")
	need(s.ReviewedCommit == "" || git.ParseID(s.ReviewedCommit) != "", "reviewed_commit", "a full SHA")
	return errors.Join(append(problems, guidance.Scope{Globs: s.GuidanceGlobs, EvalDir: s.EvalDir}.Validate())...)
}
