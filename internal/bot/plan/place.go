package plan

import (
	"cmp"
	"slices"

	"dokimi/internal/diff"
	"dokimi/internal/findings"
	"dokimi/internal/marker"
	"dokimi/internal/record"
)

// placeNew gives each new finding a comment, the worst first, while there is room.
func (p *planner) placeNew() {
	posted := map[string][]*finding{}
	var all []*finding
	for _, f := range p.findings {
		if f.counts && f.repeats == nil && p.Judge == nil {
			p.dropIfAlike(f, p.findingsNear(f, posted[f.File]))
		}
		if !f.counts || f.repeats != nil {
			continue
		}
		repinned := !p.diff.takes(f.File, f.span)
		if reason := p.whyUnplaced(f, repinned); reason != "" {
			f.unplaced = true
			p.Unplaced = append(p.Unplaced, record.Unplaced{
				Type: record.TypeUnplaced, Finding: f.Finding, Reason: reason,
			})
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
		return cmp.Or(b.rank-a.rank, a.position-b.position)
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
	shown, isSafe := p.withSuggestion(f)
	isNever := func(string) bool { return false }
	tool := cmp.Or(p.Name, f.tool)
	file, hunk := p.diff.closestHunk(f.Finding)
	action := record.Action{
		Type: record.TypeAction, Action: record.ActionComment, PR: p.target,
		Path: file.path, Side: file.side, Line: hunk.Start, About: gist(said(f.Finding)),
	}
	span := diff.Span(shown.Span())
	if file.path == f.File {
		action.Line = max(min(span.Last(), hunk.Last()), hunk.Start)
	}
	mark := marker.Marker{
		Key: p.keyOf(f), Rule: f.Rule,
		Name: p.Name, Message: f.digest, Code: p.codeDigest(f), Severity: record.Severities[f.rank],
	}
	if !p.diff.takes(f.File, f.span) {
		place := marker.Place{Path: f.File, Line: int(f.Line)}
		action.Body = mark.Append(marker.Repin(place, body(shown, tool, isNever)))
		return action
	}
	commented := span.Intersect(hunk)
	if commented.Len() > 1 {
		action.StartLine = commented.Start
	}
	mark.Above = action.Line - int(f.Line)
	if commented != span || f.placeless { // a click would replace other lines
		isSafe = isNever
	}
	action.Body = mark.Append(body(shown, tool, isSafe))
	return action
}

// withSuggestion returns a finding with its fix as a suggestion, and a test of whether one is safe to click.
func (p *planner) withSuggestion(f *finding) (shown record.Finding, isSafe func(suggestion string) bool) {
	file := p.content(f.File)
	if len(f.fix.Edits) == 0 {
		return f.Finding, func(suggestion string) bool { return findings.Fits(suggestion, file, f.span) }
	}
	shown, fixIsSafe := f.fix.Suggest(f.Finding, file)
	return shown, func(suggestion string) bool { return fixIsSafe && suggestion == *shown.Suggestion }
}

// keyOf identifies a finding's comment. The same finding may have a resolved comment
// on the same head, which must not pass for this one.
func (p *planner) keyOf(f *finding) string {
	key := marker.CommentKey(p.Name, p.target.Head, f.Finding)
	for p.resolvedKeys[key] {
		key = marker.NextKey(key)
	}
	return key
}
