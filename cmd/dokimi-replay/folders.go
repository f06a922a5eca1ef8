package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"dokimi/internal/sys/disk"
)

// The records that a job writes. It leaves those that are not hidden in the output folder.
const (
	recordingFile = "recording.ndjson"
	anchoredFile  = ".anchored"
	verdictsFile  = "verdicts.ndjson"
	checksFile    = "checks.ndjson"
	rulesFile     = "rules.ndjson"
	answersFile   = "answers.ndjson"
	gradesFile    = "grades.ndjson"
)

// folders say where a job writes. Its results wait in work until they are whole.
type folders struct{ work, tasks, draft string }

func (f folders) pending(name string) string { return filepath.Join(f.work, name) }

// overrides lists the decisions that people have put into the output folder.
func (j *job) overrides() []string {
	var paths []string
	if j.reports() && !j.isDry && !j.Flags.Bool("print-pipe") {
		_ = os.MkdirAll(filepath.Join(j.out, "overrides"), 0o777) // for the pages to name; openFolders reports a failure
	}
	entries, _ := os.ReadDir(j.out) // there may be no folder yet
	for _, entry := range entries {
		name := entry.Name()
		if name == "overrides" || strings.HasPrefix(name, "overrides") && strings.HasSuffix(name, ".ndjson") {
			paths = append(paths, filepath.Join(j.out, name))
		}
	}
	return paths
}

// openFolders takes the output folder for this run. The lock is the kernel's, and so ends with the process.
func (j *job) openFolders() error {
	if j.isDry {
		return j.openScratch()
	}
	held := filepath.Join(j.out, ".pending")
	ctx, giveUp := context.WithCancel(j.Ctx)
	defer giveUp()
	unlock, err := disk.Lock(ctx, held, giveUp)
	if errors.Is(err, context.Canceled) {
		return fmt.Errorf("another run is writing to %s", j.out)
	} else if err != nil {
		return fmt.Errorf("cannot write to %s: %w", j.out, err)
	}
	j.OnExit(unlock)
	j.folders = folders{work: filepath.Join(held, "work"), tasks: j.out, draft: filepath.Join(j.out, "draft")}
	clearWork := func() error { return os.RemoveAll(j.work) }
	if err := errors.Join(clearWork(), os.Mkdir(j.work, 0o777)); err != nil {
		return fmt.Errorf("cannot write to %s: %w", j.out, err)
	}
	j.OnExit(clearWork)
	ledger, err := filepath.Abs(j.pending("ledger"))
	if err != nil {
		return err
	}
	return os.Setenv("DOKIMI_LEDGER", ledger)
}

// openScratch lets a dry run work on copies of the tasks and the draft, and leave the output folder as it is.
func (j *job) openScratch() error {
	work, err := os.MkdirTemp("", "dokimi-replay-")
	if err != nil {
		return err
	}
	j.OnExit(func() error { return os.RemoveAll(work) })
	j.folders = folders{work: work, tasks: work, draft: filepath.Join(work, "draft")}
	entries, _ := os.ReadDir(j.out) // there may be no folder yet
	for _, entry := range entries {
		source := filepath.Join(j.out, entry.Name())
		if _, err := os.Stat(filepath.Join(source, "task.json")); err != nil && entry.Name() != "draft" {
			continue
		}
		if err := os.CopyFS(j.pending(entry.Name()), os.DirFS(source)); err != nil {
			return err
		}
	}
	return nil
}

// publish puts this run's results in place of the earlier ones.
func (j *job) publish() error {
	var pages []string
	for _, result := range []struct {
		name string
		// ofReplay results must not stay beside the records of a later replay.
		ofReplay bool
	}{
		{"report.md", true}, {"report.html", true}, {"audit.html", true}, {"draft.diff", false},
		{recordingFile, false}, {verdictsFile, true}, {checksFile, true}, {rulesFile, false},
		{answersFile, true}, {gradesFile, true},
	} {
		target := filepath.Join(j.out, result.name)
		err := os.Rename(j.pending(result.name), target)
		if err == nil && filepath.Ext(target) != ".ndjson" {
			pages = append(pages, result.name)
		}
		if errors.Is(err, fs.ErrNotExist) && result.ofReplay && !j.isScorecard {
			err = os.Remove(target)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	j.Say("in %s: %s", j.out, strings.Join(pages, " "))
	return nil
}
