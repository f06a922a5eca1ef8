// Package threads reads thread records for the stages that work on their place
// in the code. Its subpackages mine, anchor and judge them.
package threads

import (
	"dokimi/internal/marker"
	"dokimi/internal/record"
	"dokimi/internal/stream"
)

// Decode returns the threads of a pull request, each at the place that it is about.
func Decode(group stream.Group) ([]record.Thread, error) {
	all, err := group.Threads()
	for i := range all {
		Unpin(&all[i].Mined)
	}
	return all, err
}

// Unpin moves a re-pinned thread to its real place, and drops what the forge says
// of the line that it is shown on. It leaves any other thread as it is.
func Unpin(thread *record.Mined) {
	place, comment, repinned := marker.ParseRepin(thread.Comment)
	if !repinned {
		return
	}
	thread.Repinned = true
	thread.Comment, thread.Path, thread.Side = comment, place.Path, record.SideRight
	thread.Line, thread.CurrentLine = record.Line(place.Line), record.Line(place.Line)
	thread.StartLine, thread.Hunk, thread.Outdated = 0, "", nil
}
