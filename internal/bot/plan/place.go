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
		repinned := !p.takesComment(f)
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

// takesComment reports whether a comment can go on one of a finding's lines.
func (p *planner) takesComment(f *finding) bool {
	file := p.diff.files[f.File]
	if file == nil || !file.takesComment {
		return false
	}
	return p.diff.shows(f.File, f.span) || p.dialect.AnyLine && p.head.content(f.File).All().Contains(f.span.Last())
}

// commentOn puts a finding on the diff: on its own lines, or as close as can be.
func (p *planner) commentOn(f *finding) record.Action {
	shown, isSafe := p.withSuggestion(f)
	tool := cmp.Or(p.Name, f.read.Tool)
	file, hunk := p.diff.closestHunk(f.Finding)
	if p.dialect.AnyLine && p.takesComment(f) {
		hunk = p.head.content(f.File).All()
	}
	action := record.Action{
		Type: record.TypeAction, Action: record.ActionComment, PR: p.target,
		Path: file.path, Side: file.side, Line: hunk.Start, About: gist(said(f.Finding)),
	}
	span := diff.Span(shown.Span())
	if file.path == f.File {
		action.Line = max(min(span.Last(), hunk.Last()), hunk.Start)
	}
	mark := marker.Marker{
		Key: p.keyOf(f), Rule: f.Rule, Name: p.Name, Dir: cmp.Or(p.tool.Dir, "."),
		Message: f.digest, Code: p.codeDigest(f),
	}
	if severity, isKnown := record.ParseSeverity(f.Severity); isKnown {
		mark.Severity = severity
	}
	if !p.takesComment(f) {
		place := marker.Place{Path: f.File, Line: int(f.Line)}
		action.Body = mark.Append(marker.Repin(place, p.body(shown, tool, plainCode), p.md.IsLive(f.File)))
		return action
	}
	commented := span.Intersect(hunk)
	if commented.Len() > 1 && p.dialect.Ranges {
		action.StartLine = commented.Start
	}
	mark.Above = action.Line - int(f.Line)
	fence := func(suggestion string) string {
		replacesOtherLines := commented != span || f.placeless
		if replacesOtherLines || !isSafe(suggestion) {
			return ""
		}
		return p.dialect.Fence(span.Len() - 1)
	}
	action.Body = mark.Append(p.body(shown, tool, fence))
	return action
}

// withSuggestion returns a finding with its fix as a suggestion, and a test of whether one is safe to click.
func (p *planner) withSuggestion(f *finding) (shown record.Finding, isSafe func(suggestion string) bool) {
	if len(f.read.Fix.Edits) == 0 || f.placeless {
		file := p.head.content(f.File)
		return f.Finding, func(suggestion string) bool { return findings.Fits(suggestion, file, f.span) }
	}
	suggesting, fixIsSafe := f.read.Fix.Suggest(f.read.Finding, p.checked.content(f.read.File))
	shown, exact := p.carry(suggesting)
	return shown, func(suggestion string) bool { return fixIsSafe && exact && suggestion == *shown.Suggestion }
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
