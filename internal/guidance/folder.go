package guidance

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
)

// File is a file as git has it. One with no mode does not exist.
type File struct {
	// Content is where it leads, if it is a link.
	Content string
	Mode    string
}

// The modes of a file.
const (
	Plain      = "100644"
	Executable = "100755"
	Link       = "120000"
)

// StaysInside reports whether a file's link leads to a place in the same repository.
func StaysInside(file, link string) bool {
	return !path.IsAbs(link) && fs.ValidPath(path.Join(path.Dir(file), link))
}

// Folder holds guidance as the repository's root would.
type Folder struct {
	// Paths are sorted.
	Paths []string
	// Provenance is empty unless dokimi-draft wrote the folder.
	Provenance Provenance
	root       fs.FS
}

// OpenFolder lists a folder.
func OpenFolder(dir string) (Folder, error) {
	if info, err := os.Stat(dir); err != nil {
		return Folder{}, err
	} else if !info.IsDir() {
		return Folder{}, fmt.Errorf("%s is no folder; name the one that holds the guidance as the repository's root would", dir)
	}
	provenance, err := readProvenance(dir)
	if err != nil {
		return Folder{}, err
	}
	f := Folder{Provenance: provenance, root: os.DirFS(dir)}
	err = fs.WalkDir(f.root, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", dir, err)
		case name == ProvenanceFile:
		case !entry.IsDir():
			f.Paths = append(f.Paths, name)
		case entry.Name() == ".git":
			return fs.SkipDir
		case entry.Name() == "node_modules" && !provenance.IsDraft(): // a draft has only what was committed
			return fs.SkipDir
		}
		return nil
	})
	slices.Sort(f.Paths)
	return f, err
}

// Read keeps a link that stays in the folder, and reads through any other.
func (f Folder) Read(name string) (File, error) {
	if link, err := fs.ReadLink(f.root, name); err == nil && StaysInside(name, link) {
		return File{link, Link}, nil
	}
	file, err := f.ReadPlain(name)
	if info, err := fs.Stat(f.root, name); err == nil && !info.IsDir() && info.Mode()&0o100 != 0 {
		file.Mode = Executable
	}
	return file, err
}

// ReadPlain reads through any link, and takes every file for a plain one.
func (f Folder) ReadPlain(name string) (File, error) {
	if info, err := fs.Stat(f.root, name); errors.Is(err, fs.ErrNotExist) || err == nil && info.IsDir() {
		return File{}, nil
	}
	content, err := fs.ReadFile(f.root, name)
	return File{string(content), Plain}, err
}
