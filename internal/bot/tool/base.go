package tool

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"

	"dokimi/internal/findings"
	"dokimi/internal/git"
	"dokimi/internal/sys/disk"
	"dokimi/internal/sys/shell"
)

// stored is a run as the cache holds it. Root is where the checkout was, and so where the output's absolute paths start.
type stored struct {
	Root string
	Exit findings.Exit
}

// RunOnBase runs the tool on a copy of the base, and keeps the result if it is whole.
func (t Tool) RunOnBase(ctx context.Context, base git.ID) (findings.Report, error) {
	exit, err := t.runOnCopy(ctx, base, t.shownHead(base))
	report, err := t.read(exit, err)
	if err == nil && report.Run.IsWhole() && t.CacheDir != "" {
		encoded, _ := json.Marshal(stored{t.Tree.Root, exit}) // never fails
		_ = disk.WriteFile(t.cacheFile(base), encoded)        // the next push then runs the tool again
	}
	return report, err
}

// StoredBase returns the result that an earlier RunOnBase has kept.
func (t Tool) StoredBase(base git.ID) (report findings.Report, found bool) {
	var kept stored
	encoded, err := os.ReadFile(t.cacheFile(base))
	if t.CacheDir == "" || err != nil || json.Unmarshal(encoded, &kept) != nil {
		return report, false
	}
	kept.Exit.Stdout = relocate(kept.Exit.Stdout, kept.Root, t.Tree.Root)
	kept.Exit.Stderr = relocate(kept.Exit.Stderr, kept.Root, t.Tree.Root)
	report, err = t.Reader.ReadRun(kept.Exit)
	return report, err == nil
}

var listsChangedFiles = regexp.MustCompile(`\bgit\b.*\bdiff\b.*--name-(?:only|status)`)

// shownHead is the base itself, except to a command that checks only the changed
// files: that must be led to the same files as at the head.
func (t Tool) shownHead(base git.ID) git.ID {
	if listsChangedFiles.MatchString(t.Line) {
		return t.Tree.Head
	}
	return base
}

// cacheFile changes with the base, the command, and the program and scripts that it names.
func (t Tool) cacheFile(base git.ID) string {
	program, _ := exec.LookPath(shell.Program(t.Line)) // a shell's own word has no file
	identity := shell.Identity(t.Line+" "+program, func(string) bool { return true })
	key := sha256.Sum256(fmt.Appendf(nil, "%s %s %q %s", base, t.shownHead(base), t.Tree.Dir, identity))
	return filepath.Join(t.CacheDir, fmt.Sprintf("%x.json", key[:16]))
}
