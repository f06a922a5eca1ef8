package diff

import "strings"

// extent is the size of some whole lines.
type extent struct{ lines, bytes int }

// commonLines measures the whole lines with which a and b both start.
func commonLines(a, b string) extent {
	n := 0
	for size := 4096; size > 0; size /= 8 {
		for n+size <= min(len(a), len(b)) && a[n:n+size] == b[n:n+size] {
			n += size
		}
	}
	n = strings.LastIndexByte(a[:n], '\n') + 1
	return extent{strings.Count(a[:n], "\n"), n}
}

// cursor moves through a file, and cuts into lines only what lies just ahead.
// Its methods count lines from its place on.
type cursor struct {
	rest string
	// passed counts the lines before rest.
	passed int
	// ahead is the first lines of rest, and ends has the offset after each.
	ahead Text
	ends  []int
}

// open moves to the start of a file.
func (c *cursor) open(file *File) {
	*c = cursor{rest: file.content, ahead: c.ahead[:0], ends: c.ends[:0]}
}

// readAhead extends ahead to n lines, or to the end of the file.
func (c *cursor) readAhead(n int) {
	end := c.before(len(c.ahead) + 1).bytes
	for line := range strings.Lines(c.rest[end:]) {
		if len(c.ahead) >= n {
			break
		}
		end += len(line)
		c.ahead, c.ends = append(c.ahead, line), append(c.ends, end)
	}
}

// before measures the lines ahead that come before a line.
func (c *cursor) before(line int) extent {
	if line == 1 {
		return extent{}
	}
	return extent{line - 1, c.ends[line-2]}
}

// from returns the content from a line ahead on.
func (c *cursor) from(line int) string { return c.rest[c.before(line).bytes:] }

func (c *cursor) skip(e extent) {
	*c = cursor{rest: c.rest[e.bytes:], passed: c.passed + e.lines, ahead: c.ahead[:0], ends: c.ends[:0]}
}
