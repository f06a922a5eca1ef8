package plan

import (
	"cmp"
	"context"
	"slices"

	"dokimi/internal/bot/marker"
	"dokimi/internal/diff"
	"dokimi/internal/record"
)

// placeNew gives each new finding a comment, the worst first, while there is room.
func (p *planner) placeNew(ctx context.Context) {
	posted := map[string][]*finding{}
	var all []*finding
	for _, f := range p.findings {
		if f.counts && f.repeats == nil {
			p.dropIfRepeated(ctx, f, posted[f.File])
		}
		if !f.counts || f.repeats != nil {
			continue
		}
		repinned := !p.diff.takes(f.File, f.span)
		if reason := p.whyUnplaced(f, repinned); reason != "" {
			p.Unplaced = append(p.Unplaced, record.Unplaced{Type: record.TypeUnplaced, Finding: f.Finding, Reason: reason})
			continue
		}
		all = append(all, f)
		posted[f.File] = append(posted[f.File], f)
		p.countOpen(repinned, 1)
		if repinned {
			p.Repinned++
		}
	}
	slices.SortFunc(all, func(a, b *finding) int {
		return cmp.Or(record.SeverityRank(b.Severity)-record.SeverityRank(a.Severity), a.position-b.position)
	})
	for _, f := range all {
		p.Actions = append(p.Actions, p.commentOn(f))
	}
}

func (p *planner) whyUnplaced(f *finding, repinned bool) string {
	switch {
	case !f.inTree:
		return record.UnplacedUnknownFile
	case said(f.Finding) == "" && f.Suggestion == nil:
		return record.UnplacedNoMessage
	case len(p.diff.hosts) == 0:
		return record.UnplacedNoLine
	case repinned && p.openRepinned >= p.MaxRepinned: // first, so that a rerun gives the same reason
		return record.UnplacedMaxRepinned
	case p.open >= p.MaxComments:
		return record.UnplacedMaxComments
	}
	return ""
}

// commentOn puts a finding on the diff: on its own lines, or as close as can be.
func (p *planner) commentOn(f *finding) record.Action {
	shown := f.Finding
	if len(f.fix.Edits) > 0 {
		shown = f.fix.Suggest(shown, p.content(f.File).Content())
	}
	file, hunk := p.diff.closestHunk(f.Finding)
	action := record.Action{
		Type: record.TypeAction, Action: record.ActionComment, PR: p.target,
		Path: file.path, Side: file.side, Line: hunk.Start,
	}
	span := diff.Span(shown.Span())
	if file.path == f.File {
		action.Line = max(min(span.Last(), hunk.Last()), hunk.Start)
	}
	mark := marker.Marker{
		Key: marker.CommentKey(p.Name, p.target.Head, f.Finding), Rule: f.Rule,
		Name: p.Name, Message: f.digest, Code: p.codeDigest(f),
	}
	if !p.diff.takes(f.File, f.span) {
		place := marker.Place{Path: f.File, Line: int(f.Line)}
		action.Body = mark.Append(marker.Repin(place, body(shown, false)))
		return action
	}
	commented := span.Intersect(hunk)
	if commented.Len() > 1 {
		action.StartLine = commented.Start
	}
	mark.Above = action.Line - int(f.Line)
	action.Body = mark.Append(body(shown, commented == span))
	return action
}
