package gitlab

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"dokimi/internal/forge"
	"dokimi/internal/record"
)

// thread reads a discussion on the diff. Spoken are its notes but for those of the system.
func (r reading) thread(d discussion, spoken []note) forge.Thread {
	first, at := spoken[0], spoken[0].Position
	thread := forge.Thread{
		ID: d.ID, Path: cmp.Or(at.NewPath, at.OldPath), Side: record.SideRight, Commit: r.reviewed(first),
		OnFile: at.Type != "text", Outdated: new(at.Head != r.mr.SHA), Resolved: new(d.isResolved()),
	}
	// GitLab's line is that of the comment, and a suggestion may reach past it. The thread is on what that replaces.
	span, suggests := firstReach(first.Body)
	if !suggests {
		span.above = at.linesAbove()
	}
	line := cmp.Or(at.NewLine, at.OldLine)
	if !thread.OnFile {
		thread.Line = record.Line(line + span.below)
	}
	if start := record.Line(max(line-span.above, 1)); start < thread.Line {
		thread.StartLine = start
	}
	if at.NewLine == 0 && at.OldLine > 0 {
		thread.Side = record.SideLeft
	}
	if !*thread.Outdated {
		thread.CurrentLine = thread.Line
	}
	if thread.Commit != at.Head {
		thread.Moved = &record.Moved{Commit: at.Head, Line: record.Line(line)}
	}
	for _, n := range spoken {
		comment := r.comment(n)
		comment.Body = relabel(comment.Body, span)
		thread.Comments = append(thread.Comments, comment)
	}
	if thread.IsResolved() {
		isOurs := thread.Comments[0].Author == r.viewer
		thread.ResolvedBy = r.account(first.ResolvedBy, isOurs && first.ResolvedBy.Username != ghost).Login
	}
	return thread
}

// reviewed is the commit that a note was written on. Each push that leaves its line alone moves its
// position to the new head, and REST does not show the first. So it is the head of the note's time.
func (r reading) reviewed(n note) record.Optional {
	isMoved := false
	for _, v := range r.versions {
		switch {
		case v.CreatedAt.After(n.CreatedAt):
			isMoved = isMoved || v.Head == n.Position.Head
		case isMoved:
			return v.Head
		}
	}
	return n.Position.Head
}

// linesAbove takes only the length of a range, since a push may move the position and leave the range behind.
func (p *position) linesAbove() int {
	startOld, startNew := p.Range.Start.places()
	endOld, endNew := p.Range.End.places()
	if p.NewLine == 0 {
		return max(endOld-startOld, 0)
	}
	return max(endNew-startNew, 0)
}

func (l diffLine) places() (old, updated int) {
	_, numbers, _ := strings.Cut(l.Code, "_")
	_, _ = fmt.Sscanf(numbers, "%d_%d", &old, &updated) // both are 0 where there is no range
	return old, updated
}

// isResolved reports whether somebody has resolved the thread. A project can have each push resolve the threads
// that it outdates. That is nobody's decision, and must not pass for a dismissal or for a reviewer's consent.
func (d discussion) isResolved() bool {
	first, last := d.Notes[0], d.Notes[len(d.Notes)-1]
	sinceResolved := last.CreatedAt.Sub(first.ResolvedAt)
	isByPush := last.System && last.Author == first.ResolvedBy && sinceResolved.Abs() < time.Second
	hasOpenNote := slices.ContainsFunc(d.Notes, func(n note) bool { return n.Resolvable && !n.Resolved })
	return first.Resolved && !hasOpenNote && !isByPush
}
