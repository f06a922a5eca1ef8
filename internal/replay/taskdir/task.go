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

	"dokimi/internal/record"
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
	Reviewer   record.Optional `json:"reviewer,omitzero"`
	Reply      record.Optional `json:"reply"`
	URL        record.Optional `json:"url"`
	NodeID     record.Optional `json:"node_id,omitzero"`
	Overridden []string        `json:"overridden,omitempty"`

	OutcomeBefore record.Outcome `json:"outcome_before,omitempty"`
}

// Task is a task directory as it is now.
type Task struct {
	Dir string
	Spec
	Threads []record.GoldThread
	// Mail is the patch file.
	Mail []byte

	specFields stream.Fields
	entries    []stream.Fields
}

// Load reads a task directory. An error names the file and the field.
func Load(dir string) (*Task, error) {
	task := &Task{Dir: dir, Spec: defaultSpec()}
	if err := readJSON(filepath.Join(dir, SpecFile), &task.Spec, &task.specFields); err != nil {
		return nil, err
	}
	var err error
	gold := filepath.Join(dir, task.Gold)
	if task.entries, task.Threads, err = readGold(gold); err != nil {
		return nil, err
	}
	if len(task.entries) == 0 {
		return nil, fmt.Errorf("%s has no entry; remove the directory if the task is not wanted", gold)
	}
	task.Mail, err = os.ReadFile(filepath.Join(dir, task.ReviewPatch))
	return task, err
}

// MisspelledKeys describes the unknown keys that look like known ones.
func (t *Task) MisspelledKeys() []string {
	var found []string
	for _, hint := range stream.MisspelledKeys[Spec](t.specFields) {
		found = append(found, SpecFile+": "+hint)
	}
	for i, entry := range t.entries {
		for _, hint := range stream.MisspelledKeys[Entry](entry) {
			found = append(found, "gold "+t.Threads[i].ID+": "+hint)
		}
	}
	return found
}

// GeneratedSpec returns the prompt and the guidance globs of the task in dir as it was last written,
// without a maintainer's edits. They are zero if that is not known.
func GeneratedSpec(dir string) Spec {
	var last generated
	var spec Spec
	if readJSON(filepath.Join(dir, generatedFile), &last) == nil {
		spec.Prompt = last.Task.Value.String("prompt")
		_ = json.Unmarshal(last.Task.Value.Get("guidance_globs"), &spec.GuidanceGlobs) // an early version has none
	}
	return spec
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
			return nil, fmt.Errorf("a refresh of %s was cut short; run dokimi-emit again, which puts it back",
				filepath.Join(dir, task))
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
		return fmt.Errorf("%s:%d: not valid JSON: %w",
			path, 1+bytes.Count(data[:max(syntax.Offset-1, 0)], []byte("\n")), err)
	} else if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}
