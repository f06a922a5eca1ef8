// Package workspace builds the repository in which a reviewer sees a task.
package workspace

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"dokimi/internal/git"
	"dokimi/internal/replay/taskdir"
)

// Source is a task with its patch applied to its base. Every arm's workspace is
// made from it.
type Source struct {
	Task *taskdir.Task
	// Base and Patched are trees.
	Base, Patched git.ID
	Changes       []git.Change
	// Missing are the files of Base whose content the clone lacks.
	Missing []string

	repo *git.Repo
}

// Open applies a task's patch. It fails unless the patch applies under every arm.
func Open(repo *git.Repo, task *taskdir.Task) (*Source, error) {
	s := &Source{Task: task, repo: repo}
	diff, err := task.Diff()
	if err != nil {
		return nil, err
	}
	base, err := repo.Resolve(task.Base)
	if err != nil {
		return nil, fmt.Errorf("the base: %w", err)
	}
	if s.Base, err = repo.TreeOf(base); err != nil {
		return nil, err
	}
	if err := s.apply(base); err != nil {
		return nil, err
	}
	needed, scope := copied(diff), task.Scope()
	for _, change := range s.Changes {
		needed = append(needed, change.Path)
	}
	for _, path := range needed {
		if scope.Covers(path) {
			return nil, fmt.Errorf("%s touches %s, which an arm removes or replaces before the patch is applied",
				task.ReviewPatch, path)
		}
	}
	s.Missing, err = repo.MissingFiles(s.Base)
	return s, err
}

// apply sets Patched and Changes.
func (s *Source) apply(base git.ID) (err error) {
	if s.takeReviewed(base) {
		return nil
	}
	s.Patched, err = s.repo.ApplyMail(s.Base, s.Task.Mail)
	if errors.Is(err, git.ErrNoRoom) {
		return err
	} else if err != nil {
		return fmt.Errorf("%s does not apply to the base: %w", s.Task.ReviewPatch, err)
	}
	s.Changes, err = s.repo.TreeChanges(s.Base, s.Patched)
	return err
}

// takeReviewed knows what a patch gives without applying it, which takes several
// processes: it is, byte for byte, git's own diff to the reviewed commit. After
// any failure the patch is applied, which names the cause.
func (s *Source) takeReviewed(base git.ID) bool {
	reviewed, err := s.repo.TreeWithout(base, git.ParseID(s.Task.ReviewedCommit), s.Task.LeftOutFiles)
	if err != nil {
		return false
	}
	changes, err := s.repo.TreeChanges(s.Base, reviewed)
	if err != nil || len(changes) == 0 || slices.ContainsFunc(changes, mayBeRefused) {
		return false
	}
	patch, err := s.repo.TreePatch(s.Base, reviewed)
	if err != nil || !bytes.Equal(taskdir.Mail(patch), s.Task.Mail) {
		return false
	}
	s.Patched, s.Changes = reviewed, changes
	return true
}

// gitsOwnName matches each spelling of a path that git may refuse to write, and a few more.
var gitsOwnName = regexp.MustCompile(`(?i)(^|/)(\.git([^a-z]|$)|git~|\.\.?(/|$))|[\\\x{200c}-\x{206f}\x{feff}]`)

// mayBeRefused reports whether git could refuse to apply its own diff of a change.
func mayBeRefused(change git.Change) bool {
	isLink := func(entry git.Entry) bool { return entry.IsSymlink() || entry.IsSubmodule() }
	return isLink(change.Old) || isLink(change.New) || gitsOwnName.MatchString(change.Path)
}

var copyHeader = regexp.MustCompile(`\nsimilarity index \d+%\ncopy from (.*)`)

// copied lists the files that a diff reads without changing them.
func copied(diff string) []string {
	var paths []string
	for _, match := range copyHeader.FindAllStringSubmatch(diff, -1) {
		if unquoted, err := strconv.Unquote(match[1]); err == nil {
			match[1] = unquoted
		}
		paths = append(paths, match[1])
	}
	return paths
}

// Build makes dir the task's workspace with the given guidance: the base as one
// commit, and the patch as HEAD.
func (s *Source) Build(dir string, guidance []git.Change) error {
	files, err := s.basePaths()
	if err != nil {
		return err
	}
	var edits []git.Change
	scope := s.Task.Scope()
	for _, file := range files {
		if scope.Covers(file) || slices.Contains(s.Missing, file) {
			edits = append(edits, git.Change{Path: file})
		}
	}
	edits = append(edits, guidance...)
	return s.repo.Export(dir,
		git.Snapshot{Tree: s.Base, Edits: edits, Message: "Base"},
		git.Snapshot{Tree: s.Base, Edits: slices.Concat(edits, s.Changes), Message: "Change under review"})
}

func (s *Source) basePaths() ([]string, error) { return s.repo.TreePaths(s.Base) }
