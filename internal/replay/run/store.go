package run

// This file is the format of a run folder. A change to a name or a key would
// make every user pay for their answers again.

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"dokimi/internal/git"
	"dokimi/internal/guidance"
	"dokimi/internal/record"
	"dokimi/internal/replay/run/workspace"
	"dokimi/internal/stream"
	"dokimi/internal/sys/disk"
)

const answerFile, stderrFile, outageFile = "answer.json", "stderr.txt", "outage.json"

// key covers all that the reviewer can see, and the reviewer. The gold is no
// part of it, so that an edit to the gold needs no new run.
func key(reviewer Reviewer, source *workspace.Source, given []git.Change) string {
	files := make([]string, len(given))
	for i, file := range given {
		files[i] = fmt.Sprintf(`{%q {"" ""} {%q %q}}`, file.Path, file.New.Mode, string(file.New.ID))
	}
	task, scope := source.Task, source.Task.Scope()
	// A task that is built anew has more globs. Where they match no more files, its answers stand.
	for _, edition := range guidance.Editions {
		if guidance.IsDefault(scope.Globs) && len(edition) < len(scope.Globs) && !source.HasGuidanceBeyond(edition) {
			scope.Globs = edition
		}
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q {%q %q} %s %q",
		reviewer.identity, task.Base, string(source.Patched), task.Prompt, scope.Globs, scope.EvalDir, files, source.Missing))
	return hex.EncodeToString(sum[:10])
}

// folderPrefix returns an arm's kind, and how the names of its folders start.
func folderPrefix(arm string) (kind, prefix string) {
	kind, _, hasValue := strings.Cut(strings.TrimPrefix(arm, "guidance:"), ":")
	if !hasValue {
		return kind, kind
	}
	sum := sha256.Sum256([]byte(arm)) // a revision or a path is no safe file name
	return kind, fmt.Sprintf("%s%x", kind, sum[:4])
}

// folderOf is where an attempt is stored. An earlier run may have spelled its arm's revision or path otherwise.
func (r *Runner) folderOf(a Attempt) string {
	task, suffix := filepath.Join(r.Out, a.Task), fmt.Sprintf("-%d-%s", a.Rep, a.key)
	kind, own := folderPrefix(a.Arm)
	folder := func(prefix string) string { return filepath.Join(task, prefix+suffix) }
	if holds(folder(own), answerFile) {
		return folder(own)
	}
	entries, _ := os.ReadDir(task) // there may be no folder yet
	for _, entry := range entries {
		prefix, isSameAttempt := strings.CutSuffix(entry.Name(), suffix)
		isItsArm := func(arm workspace.Arm) bool {
			_, itsPrefix := folderPrefix(arm.Name)
			return itsPrefix == prefix
		}
		isRespelled := isSameAttempt && strings.HasPrefix(prefix, kind) && !slices.ContainsFunc(r.Arms, isItsArm)
		if isRespelled && holds(folder(prefix), answerFile) {
			return folder(prefix)
		}
	}
	return folder(own)
}

func holds(folder, file string) bool {
	_, err := os.Stat(filepath.Join(folder, file))
	return err == nil
}

// Stored returns the stored answer to an attempt, if there is one to use.
func (r *Runner) Stored(a Attempt) (answer record.Answer, found bool, err error) {
	path := filepath.Join(a.folder, answerFile)
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return answer, false, nil
	}
	var stored record.Answer
	if err == nil {
		err = stream.Unmarshal(content, &stored)
	}
	if err != nil {
		return answer, false, fmt.Errorf("%s: %w; remove it to run that attempt again", path, err)
	}
	answer = a.Answer
	answer.Workspace = stored.Workspace
	answer.Answer, answer.Error = a.reviewer.mask(stored.Answer), a.reviewer.mask(stored.Error)
	interpret(&answer, stored.Seconds)
	return answer, answer.Failed() == "" || !r.RetryFailed, nil
}

func (r *Runner) store(a Attempt, answer record.Answer, stderr string) error {
	encoded, err := json.Marshal(answer)
	if err == nil {
		err = disk.WriteFile(filepath.Join(a.folder, answerFile), append(encoded, '\n'))
	}
	if err == nil && stderr != "" {
		err = disk.WriteFile(filepath.Join(a.folder, stderrFile), []byte(stderr))
	}
	return err
}

// OutagesLast puts off the attempts that were set aside and are still due. If they
// fail for a reason of their own, they then keep no other from being made.
func (r *Runner) OutagesLast(attempts []Attempt) []Attempt {
	var first, last []Attempt
	for _, a := range attempts {
		if holds(a.folder, outageFile) && !holds(a.folder, answerFile) {
			last = append(last, a)
		} else {
			first = append(first, a)
		}
	}
	return append(first, last...)
}
