package plan

import (
	"cmp"
	"slices"

	"dokimi/internal/diff"
	"dokimi/internal/findings"
	"dokimi/internal/marker"
	"dokimi/internal/record"
)

// placeNew gives each new finding a comment, the worst first, while there is room. The others get a record that says why not.
func (p *planner) placeNew(repeats matcher) (actions []record.Action) {
	var posted []*finding
	postedIn := map[string][]*finding{}
	for _, f := range p.findings {
		if !f.counts {
			continue
		}
		if f.repeats == nil && p.Judge == nil {
			repeats.dropIfAlike(f, nil, postedIn[f.File])
		}
		if p.outranksItsComment(f) {
			f.listed, f.isWorseRepeat = true, true
		}
		repinned := !p.takesComment(f)
		switch reason := p.whyUnplaced(f, repinned); {
		case f.repeats != nil:
			p.Duplicates = append(p.Duplicates, f.duplicate())
		case reason != "":
			f.unplaced = true
			p.Unplaced = append(p.Unplaced, record.Unplaced{Type: record.TypeUnplaced, Finding: f.Finding, Reason: reason})
		default:
			posted, postedIn[f.File] = append(posted, f), append(postedIn[f.File], f)
			p.countOpen(repinned)
			if repinned {
				p.Repinned++
			}
		}
	}
	p.Uncounted = len(p.tool.Findings) - len(posted) - len(p.Duplicates) - len(p.Unplaced)
	slices.SortFunc(posted, func(a, b *finding) int { return cmp.Or(b.rank-a.rank, a.position-b.position) })
	for _, f := range posted {
		actions = append(actions, p.commentOn(f))
	}
	return actions
}

// outranksItsComment reports whether a repeat fails the gate, and its comment does not. A model may forget it, so the summary must not.
func (p *planner) outranksItsComment(f *finding) bool {
	c := f.comment()
	if c == nil || f.listed || p.Exhaustive {
		return false
	}
	return failsGate(f.Severity, p.FailOn) && !failsGate(c.mark.Severity, p.FailOn)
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
	tool := cmp.Or(p.Name, f.read.Tool)
	file, hunk := p.diff.closestHunk(f.Finding)
	if p.dialect.AnyLine && p.takesComment(f) {
		hunk = p.head.content(f.File).All()
	}
	action := record.Action{
		Type: record.TypeAction, Action: record.ActionComment, PR: p.Closing.PR,
		Path: file.path, Side: file.side, Line: hunk.Start, About: gist(said(f.Finding)),
	}
	span := diff.Span(shown.Span())
	if file.path == f.File {
		action.Line = max(min(span.Last(), hunk.Last()), hunk.Start)
	}
	mark := marker.Marker{
		Key: p.keyOf(f), Rule: f.Rule, Name: p.Name, Dir: cmp.Or(p.tool.Dir, "."),
		Message: f.digest, Code: f.codeDigest(),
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
		label := p.dialect.Fence(span.Len() - 1)
		if label == "" {
			mark.Replaces = span.Len()
		}
		return label
	}
	body := p.body(shown, tool, fence)
	action.Body = mark.Append(body)
	return action
}

// keyOf identifies a finding's comment. The same finding may have a resolved comment
// on the same head, which must not pass for this one.
func (p *planner) keyOf(f *finding) string {
	key := marker.CommentKey(p.Name, p.pull.Push.After, f.Finding)
	for p.resolvedKeys[key] {
		key = marker.NextKey(key)
	}
	return key
}

// takesComment reports whether a comment can go on one of a finding's lines.
func (co *checkout) takesComment(f *finding) bool {
	file := co.diff.files[f.File]
	if file == nil || !file.takesComment {
		return false
	}
	return co.diff.shows(f.File, f.span) || co.dialect.AnyLine && co.head.content(f.File).All().Contains(f.span.Last())
}

// withSuggestion returns a finding with its fix as a suggestion, and a test of whether one is safe to click.
func (co *checkout) withSuggestion(f *finding) (shown record.Finding, isSafe func(suggestion string) bool) {
	if len(f.read.Fix.Edits) == 0 || f.placeless {
		file := co.head.content(f.File)
		return f.Finding, func(suggestion string) bool { return findings.Fits(suggestion, file, f.span) }
	}
	suggesting, fixIsSafe := f.read.Fix.Suggest(f.read.Finding, co.checked.content(f.read.File))
	shown, exact := co.carry(suggesting)
	return shown, func(suggestion string) bool { return fixIsSafe && exact && suggestion == *shown.Suggestion }
}
