package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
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
	folder     *folder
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
		if arm.folder, err = readFolder(repo, dir); err == nil {
			arm.Provenance, err = guidance.ReadProvenance(dir)
			arm.folder.isDraft = arm.Provenance.IsDraft()
		}
	}
	if err != nil {
		return Arm{}, fmt.Errorf("the arm %s: %w", name, err)
	}
	return arm, nil
}

// origin is where an arm takes its files from.
type origin interface {
	// paths lists its files, sorted.
	paths() ([]string, error)
	// entry does not exist if there is no such file.
	entry(path string) (git.Entry, error)
}

func (s *Source) originOf(arm Arm) (origin, error) {
	if arm.folder != nil {
		return arm.folder, nil
	}
	if arm.Commit == "" {
		return tree{s.repo, s.Base}, nil
	}
	root, err := s.repo.TreeOf(arm.Commit)
	return tree{s.repo, root}, err
}

type tree struct {
	repo *git.Repo
	root git.ID
}

func (t tree) paths() ([]string, error) { return t.repo.TreePaths(t.root) }

func (t tree) entry(path string) (git.Entry, error) { return t.repo.Lookup(t.root, path) }

// folder is a draft on disk, laid out as the repository is. Its symlinks are read through, unless
// dokimi-draft made it as a copy of the repository's guidance.
type folder struct {
	repo    *git.Repo
	files   fs.FS
	names   []string
	isDraft bool

	// entries keeps each file as it was first read, for the whole run.
	mu      sync.Mutex
	entries map[string]git.Entry
}

func readFolder(repo *git.Repo, dir string) (*folder, error) {
	if info, err := os.Stat(dir); err != nil {
		return nil, err
	} else if !info.IsDir() {
		return nil, fmt.Errorf("%s is no folder; name the one that holds the guidance as the repository's root would",
			dir)
	}
	f := &folder{repo: repo, files: os.DirFS(dir), entries: map[string]git.Entry{}}
	err := fs.WalkDir(f.files, ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case path == guidance.ProvenanceFile:
		case !entry.IsDir():
			f.names = append(f.names, path)
		case entry.Name() == ".git", entry.Name() == "node_modules":
			return fs.SkipDir
		}
		return nil
	})
	slices.Sort(f.names)
	return f, err
}

func (f *folder) paths() ([]string, error) { return f.names, nil }

func (f *folder) read(path string) (guidance.File, error) {
	if f.isDraft {
		return guidance.ReadFile(f.files, path)
	}
	content, err := fs.ReadFile(f.files, path)
	return guidance.File{Content: string(content), Mode: guidance.Plain}, err
}

func (f *folder) entry(path string) (git.Entry, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if entry, known := f.entries[path]; known {
		return entry, nil
	}
	stat := fs.Stat
	if f.isDraft {
		stat = fs.Lstat
	}
	if info, err := stat(f.files, path); errors.Is(err, fs.ErrNotExist) || err == nil && info.IsDir() {
		return git.Entry{}, nil
	}
	file, err := f.read(path)
	if err != nil {
		return git.Entry{}, err
	}
	entry, err := f.repo.WriteBlob(file.Content)
	entry.Mode = file.Mode
	if err == nil {
		f.entries[path] = entry
	}
	return entry, err
}
