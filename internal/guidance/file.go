package guidance

import (
	"io/fs"
	"path"
)

// File is a file as git has it.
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

// ReadFile keeps a link that stays in its folder, and reads through any other.
func ReadFile(root fs.FS, file string) (File, error) {
	link, err := fs.ReadLink(root, file)
	if err == nil && StaysInside(file, link) {
		return File{link, Link}, nil
	}
	read := File{Mode: Plain}
	if info, err := fs.Stat(root, file); err == nil && info.Mode()&0o100 != 0 {
		read.Mode = Executable
	}
	content, err := fs.ReadFile(root, file)
	read.Content = string(content)
	return read, err
}
