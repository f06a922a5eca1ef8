package workspace

import (
	"fmt"
	"slices"
	"strings"

	"dokimi/internal/git"
)

// The arms. ArmRev is followed by a revision.
const (
	ArmNone = "guidance:none"
	ArmRaw  = "guidance:raw"
	ArmRev  = "guidance:rev:"
)

// Arm says which guidance files a workspace has.
type Arm struct {
	Name string
	// Commit is what the revision of an ArmRev resolved to.
	Commit git.ID
}

// ValidArm reports whether name has the form of an arm.
func ValidArm(name string) bool {
	return name == ArmNone || name == ArmRaw || strings.HasPrefix(name, ArmRev) && name != ArmRev
}

// ResolveArm fixes the revision of a valid arm, if it names one.
func ResolveArm(repo *git.Repo, name string) (Arm, error) {
	revision, named := strings.CutPrefix(name, ArmRev)
	if !named {
		return Arm{Name: name}, nil
	}
	commit, err := repo.Resolve(revision)
	if err != nil {
		return Arm{}, fmt.Errorf("the arm %s: %w", name, err)
	}
	return Arm{name, commit}, nil
}

// Guidance returns the guidance files that an arm gives the task. Two arms with
// equal files give the same workspace.
func (s *Source) Guidance(arm Arm) ([]git.Change, error) {
	tree := s.Base
	if arm.Name == ArmNone {
		return nil, nil
	} else if arm.Commit != "" {
		var err error
		if tree, err = s.repo.TreeOf(arm.Commit); err != nil {
			return nil, err
		}
	}
	files, err := s.repo.TreeChanges("", tree)
	if err != nil {
		return nil, err
	}
	scope := s.Task.Scope()
	files = slices.Clone(slices.DeleteFunc(files, func(file git.Change) bool {
		return !scope.IsGuidance(file.Path) || scope.IsEvaluation(file.Path)
	}))
	for _, file := range files {
		if has, err := s.repo.HasFile(file.New); err != nil {
			return nil, err
		} else if !has {
			return nil, fmt.Errorf("the guidance file %s of %s is %w", file.Path, arm.Name, git.ErrMissing)
		}
	}
	return files, nil
}

// Build makes dir the task's workspace with the given guidance: the base as one
// commit, and the patch as HEAD.
func (s *Source) Build(dir string, guidance []git.Change) error {
	files, err := s.repo.TreeChanges("", s.Base)
	if err != nil {
		return err
	}
	var edits []git.Change
	scope := s.Task.Scope()
	for _, file := range files {
		if scope.Covers(file.Path) || slices.Contains(s.Missing, file.Path) {
			edits = append(edits, git.Change{Path: file.Path})
		}
	}
	base, err := s.repo.EditTree(s.Base, append(edits, guidance...))
	if err != nil {
		return err
	}
	head := s.Patched
	if base != s.Base {
		if head, err = s.repo.EditTree(base, s.Changes); err != nil {
			return err
		}
	}
	return s.repo.Export(dir, git.Snapshot{Tree: base, Message: "Base"}, git.Snapshot{Tree: head, Message: "Change under review"})
}
