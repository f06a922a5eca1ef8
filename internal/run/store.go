package run

// This file is the format of a run folder. A change to a name or a key would
// make every user pay for their answers again.

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"dokimi/internal/disk"
	"dokimi/internal/git"
	"dokimi/internal/record"
	"dokimi/internal/stream"
	"dokimi/internal/workspace"
)

const answerFile, stderrFile = "answer.json", "stderr.txt"

// key covers all that the reviewer can see, and the reviewer. The gold is no
// part of it, so that an edit to the gold needs no new run. Each field is named,
// so that a new one in some struct leaves the key as it is.
func (r *Runner) key(source *workspace.Source, guidance []git.Change) string {
	files := make([]string, len(guidance))
	for i, file := range guidance {
		files[i] = fmt.Sprintf(`{%q {"" ""} {%q %q}}`, file.Path, file.New.Mode, file.New.ID)
	}
	task, scope := source.Task, source.Task.Scope()
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q {%q %q} %s %q",
		r.identity, task.Base, source.Patched, task.Prompt, scope.Globs, scope.EvalDir, files, source.Missing))
	return fmt.Sprintf("%x", sum[:10])
}

// folder is where an attempt is stored.
func (r *Runner) folder(a Attempt) string {
	arm := strings.TrimPrefix(a.Arm, "guidance:")
	if a.GuidanceCommit != "" { // the revision is no safe file name
		sum := sha256.Sum256([]byte(a.Arm))
		arm = fmt.Sprintf("rev%x", sum[:4])
	}
	return filepath.Join(r.Out, a.Task, fmt.Sprintf("%s-%d-%s", arm, a.Rep, a.key))
}

// Recall returns the stored answer to an attempt, if there is one to use.
func (r *Runner) Recall(a Attempt) (answer record.Answer, found bool, err error) {
	path := filepath.Join(r.folder(a), answerFile)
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
	answer.Workspace, answer.Answer, answer.Error = stored.Workspace, stored.Answer, stored.Error
	return answer, stored.Error == "" || !r.RetryFailed, nil
}

func (r *Runner) store(a Attempt, answer record.Answer, stderr string) error {
	encoded, err := json.Marshal(answer)
	if err == nil {
		err = disk.WriteFile(filepath.Join(r.folder(a), answerFile), append(encoded, '\n'))
	}
	if err == nil && stderr != "" {
		err = disk.WriteFile(filepath.Join(r.folder(a), stderrFile), []byte(stderr))
	}
	return err
}
