// Package taskdir owns the format of a task directory: reading one, and writing
// one without losing a maintainer's edits.
package taskdir

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"dokimi/internal/git"
	"dokimi/internal/record"
	"dokimi/internal/replay/task/guidance"
	"dokimi/internal/stream"
	"dokimi/internal/sys/disk"
)

// The files of a task directory.
const (
	SpecFile      = "task.json"
	GoldFile      = "gold.json"
	PatchFile     = "change.patch"
	generatedFile = "generated.json"
)

// The fixed values of task.json.
const (
	Family        = "review"
	Grader        = "dokimi:review_replay"
	DefaultWindow = 5
	UnknownKind   = "unknown"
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
	LeftOutFiles   []string        `json:"left_out_files,omitzero"`
	GuidanceGlobs  []string        `json:"guidance_globs,omitzero"`
	EvalDir        string          `json:"eval_dir,omitempty"`
	PublicAt       record.Optional `json:"public_at,omitzero"`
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
	if json.Unmarshal(data, &fields) != nil || len(fields) != 2 ||
		json.Unmarshal(fields.Get("metric"), &s.Metric) != nil || json.Unmarshal(fields.Get("max"), &limit) != nil {
		return errors.New(`field "score" must be an object with exactly a string "metric" and a number "max"`)
	}
	s.Max = json.Number(fields.Get("max"))
	return nil
}

// Scope returns the task's guidance files and evaluation folder.
func (s *Spec) Scope() guidance.Scope {
	return guidance.Scope{Globs: s.GuidanceGlobs, EvalDir: s.EvalDir}.OrDefault()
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
	need(s.Family == Family, "family", `"`+Family+`"`)
	need(git.ParseID(s.Base) != "", "base", "a full SHA")
	need(s.Prompt != "", "prompt", "a text that is not empty")
	need(s.Grader == Grader, "grader", `"`+Grader+`"`)
	need(s.Score.Metric != "", "score", `an object with "metric" and "max"`)
	need(filepath.IsLocal(s.ReviewPatch), "review_patch", "a file inside the task directory")
	need(filepath.IsLocal(s.Gold), "gold", "a file inside the task directory")
	need(s.Window > 0, "window", "above 0")
	need(s.ReviewedCommit == "" || git.ParseID(s.ReviewedCommit) != "", "reviewed_commit", "a full SHA")
	return errors.Join(append(problems, guidance.Scope{Globs: s.GuidanceGlobs, EvalDir: s.EvalDir}.Validate())...)
}

// Entry is an entry of gold.json as it is generated.
type Entry struct {
	ID         string          `json:"id"`
	File       string          `json:"file"`
	Line       int             `json:"line"`
	StartLine  int             `json:"start_line,omitempty"`
	Kind       string          `json:"kind,omitempty"`
	Comment    string          `json:"comment"`
	Addressed  bool            `json:"addressed"`
	Outcome    record.Outcome  `json:"outcome,omitempty"`
	Confidence string          `json:"confidence,omitempty"`
	Reply      record.Optional `json:"reply"`
	URL        record.Optional `json:"url"`
	NodeID     record.Optional `json:"node_id,omitzero"`
}

// Task is a task directory as it is now.
type Task struct {
	Dir string
	Spec
	Threads []record.GoldThread
	// Mail is the patch file.
	Mail []byte

	specFields stream.Fields
	entries    []goldEntry
}

// Load reads a task directory. An error names the file and the field.
func Load(dir string) (*Task, error) {
	task := &Task{Dir: dir, Spec: Spec{Window: DefaultWindow}}
	if err := readJSON(filepath.Join(dir, SpecFile), &task.Spec, &task.specFields); err != nil {
		return nil, err
	}
	entries, err := readGold(filepath.Join(dir, task.Gold))
	if err != nil {
		return nil, err
	}
	if len(entries) == 0 {
		return nil, fmt.Errorf("%s has no entry; remove the directory if the task is not wanted", filepath.Join(dir, task.Gold))
	}
	task.entries = entries
	for _, entry := range entries {
		task.Threads = append(task.Threads, entry.thread)
	}
	task.Mail, err = os.ReadFile(filepath.Join(dir, task.ReviewPatch))
	return task, err
}

// MisspelledKeys describes the unknown keys that look like known ones, misspelled.
func (t *Task) MisspelledKeys() []string {
	found := misspelledKeys[Spec](SpecFile, t.specFields)
	for _, entry := range t.entries {
		found = append(found, misspelledKeys[Entry]("gold "+entry.thread.ID, entry.fields)...)
	}
	return found
}

// Find returns dir if it is a task directory, and else those directly in it.
func Find(dir string) ([]string, error) {
	if isTaskDir(dir) {
		return []string{dir}, nil
	}
	entries, err := os.ReadDir(dir)
	var dirs []string
	for _, entry := range entries {
		if task, ok := disk.SetAside(dir, entry.Name()); ok {
			return nil, fmt.Errorf("a refresh of %s was cut short; run dokimi-emit again, which puts it back", filepath.Join(dir, task))
		}
		if path := filepath.Join(dir, entry.Name()); entry.Name()[0] != '.' && isTaskDir(path) {
			dirs = append(dirs, path)
		}
	}
	return dirs, err
}

// isTaskDir goes by any of the files, so that a task which lost one is found
// and reported.
func isTaskDir(dir string) bool {
	return slices.ContainsFunc([]string{SpecFile, GoldFile, PatchFile}, func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	})
}

// readJSON reads a file that a person may have saved from any editor, into each target.
func readJSON(path string, targets ...any) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	data, err := stream.ReadText(file, stream.MaxValueSize)
	for _, target := range targets {
		if err == nil {
			err = stream.Unmarshal(data, target)
		}
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("%s:%d: not valid JSON: %w", path, 1+bytes.Count(data[:max(syntax.Offset-1, 0)], []byte("\n")), err)
	} else if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}
