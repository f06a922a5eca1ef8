package workspace

import (
	"fmt"
	"strings"
	"sync"

	"dokimi/internal/git"
	"dokimi/internal/guidance"
	"dokimi/internal/record"
)

// The arms. ArmRev is followed by a revision, and ArmDir by a folder.
const (
	ArmNone = "guidance:none"
	ArmRaw  = record.ArmRaw
	ArmRev  = "guidance:rev:"
	ArmDir  = "guidance:dir:"
)

// Arm says which guidance files a workspace has.
type Arm struct {
	Name string
	// Commit is what the revision of an ArmRev resolved to.
	Commit git.ID
	// Provenance is that of an ArmDir which dokimi-draft wrote.
	Provenance guidance.Provenance
	folder     *origin
}

// ValidArm reports whether name has the form of an arm.
func ValidArm(name string) bool {
	hasValue := func(prefix string) bool { return strings.HasPrefix(name, prefix) && name != prefix }
	return name == ArmNone || name == ArmRaw || hasValue(ArmRev) || hasValue(ArmDir)
}

// ResolveArm fixes the revision of a valid arm, or lists its folder.
func ResolveArm(repo *git.Repo, name string) (arm Arm, err error) {
	arm.Name = name
	if revision, named := strings.CutPrefix(name, ArmRev); named {
		arm.Commit, err = repo.Resolve(revision)
	} else if dir, named := strings.CutPrefix(name, ArmDir); named {
		var folder guidance.Folder
		folder, err = guidance.OpenFolder(dir)
		arm.Provenance, arm.folder = folder.Provenance, folderOrigin(repo, folder)
	}
	if err != nil {
		return Arm{}, fmt.Errorf("the arm %s: %w", name, err)
	}
	return arm, nil
}

// origin is where an arm takes its files from.
type origin struct {
	// paths are sorted.
	paths []string
	// entry does not exist if there is no such file.
	entry func(path string) (git.Entry, error)
}

func (s *Source) originOf(arm Arm) (from *origin, err error) {
	if arm.folder != nil {
		return arm.folder, nil
	}
	root := s.Base
	if arm.Commit != "" {
		if root, err = s.repo.TreeOf(arm.Commit); err != nil {
			return nil, err
		}
	}
	paths, err := s.repo.TreePaths(root)
	return &origin{paths, func(path string) (git.Entry, error) { return s.repo.Lookup(root, path) }}, err
}

// folderOrigin keeps each file as it was first read, for the whole run.
func folderOrigin(repo *git.Repo, folder guidance.Folder) *origin {
	// Only a draft is a copy of the repository's links and modes.
	read := folder.ReadPlain
	if folder.Provenance.IsDraft() {
		read = folder.Read
	}
	store := func(path string) (git.Entry, error) {
		file, err := read(path)
		if err != nil || file.Mode == "" {
			return git.Entry{}, err
		}
		entry, err := repo.WriteBlob(file.Content)
		return git.Entry{Mode: file.Mode, ID: entry.ID}, err
	}
	var entries sync.Map
	return &origin{folder.Paths, func(path string) (git.Entry, error) {
		once, _ := entries.LoadOrStore(path, sync.OnceValues(func() (git.Entry, error) { return store(path) }))
		return once.(func() (git.Entry, error))()
	}}
}
