package cli

import (
	"slices"

	"dokimi/internal/stream"
)

// maxWarnings is how many warnings of one kind are printed.
const maxWarnings = 10

// Warnings prints the first few of a kind and counts the rest.
type Warnings struct {
	Count int
	call  *Call
}

// Warnings starts a new kind of warning.
func (c *Call) Warnings() *Warnings { return &Warnings{call: c} }

// Add counts a warning, and prints it if it is among the first.
func (w *Warnings) Add(format string, args ...any) {
	w.Count++
	if w.Count <= maxWarnings {
		w.call.Warn(format, args...)
	} else if w.Count == maxWarnings+1 {
		w.call.Warn("there are more of these; the output records hold them all")
	}
}

// MissingFieldWarner returns a function that warns, once for each, of the fields
// that dokimi-mine always writes and a script has dropped. The stages can do
// without them, but worse.
func (c *Call) MissingFieldWarner() func(stream.Group) {
	unseen := []string{"pr.base", "pr.merge", "line", "commit", "comment"}
	return func(group stream.Group) {
		unseen = slices.DeleteFunc(unseen, func(field string) bool {
			thread, found := group.Lacking(field)
			if found {
				c.Warn("%s: field %q is missing, and is taken as unknown; set it to null if it is", thread.At, field)
			}
			return found
		})
	}
}
