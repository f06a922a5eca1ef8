package diff

import (
	"sort"
	"strings"
)

// block is the stretch of bytes for which a File keeps one count of lines.
const block = 512

// File is a whole file. It is cut into lines only where they are asked for,
// since most of a long file is never looked at. It is not safe for concurrent use.
type File struct {
	content string
	// endsBefore counts the line ends before each block, and then all of them.
	endsBefore []int32
	lines      Text
}

// NewFile indexes content.
func NewFile(content string) *File {
	f := &File{content: content, endsBefore: make([]int32, 1, len(content)/block+2)}
	for start, ends := 0, 0; start < len(content); start += block {
		ends += strings.Count(content[start:min(start+block, len(content))], "\n")
		f.endsBefore = append(f.endsBefore, int32(ends))
	}
	return f
}

// Len counts the lines.
func (f *File) Len() int {
	ends := int(f.endsBefore[len(f.endsBefore)-1])
	if f.content == "" || strings.HasSuffix(f.content, "\n") {
		return ends
	}
	return ends + 1
}

// All is the range of the whole file.
func (f *File) All() Range { return Range{1, f.Len() + 1} }

// Clamp returns the line of the file that is nearest to line.
func (f *File) Clamp(line int) int { return max(min(line, f.Len()), 1) }

// From returns the content from the start of a line on.
func (f *File) From(line int) string {
	if line > f.Len() {
		return ""
	}
	i := max(sort.Search(len(f.endsBefore), func(i int) bool { return int(f.endsBefore[i]) >= line-1 })-1, 0)
	rest := f.content[i*block:]
	for range line - 1 - int(f.endsBefore[i]) {
		rest = rest[strings.IndexByte(rest, '\n')+1:]
	}
	return rest
}

// Slice returns the lines of r that the file has.
func (f *File) Slice(r Range) Text {
	r = r.Intersect(f.All())
	if r.Len() == 0 {
		return nil
	}
	text := make(Text, 0, r.Len())
	for line := range strings.Lines(f.From(r.Start)) {
		text = append(text, line)
		if len(text) == r.Len() {
			break
		}
	}
	return text
}

// Lines returns all the lines, which must not be modified.
func (f *File) Lines() Text {
	if f.lines == nil {
		f.lines = f.Slice(f.All())
	}
	return f.lines
}

// Content returns the whole file.
func (f *File) Content() string { return f.content }
