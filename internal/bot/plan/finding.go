package plan

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"dokimi/internal/diff"
	"dokimi/internal/findings"
	"dokimi/internal/marker"
	"dokimi/internal/match"
	"dokimi/internal/record"
)

// The values of Options.Only.
const (
	OnlyNew   = "new"
	OnlyAdded = "added"
	OnlyDiff  = "diff"
	OnlyFiles = "files"
)

// finding is one finding on its way to a comment, the summary, or nowhere.
type finding struct {
	record.Finding
	// read is the finding in the lines of the checkout, which may be a trial merge.
	read *findings.Finding
	span diff.Range
	age  age
	// position is its place in the review, and rank that of its severity.
	position, rank int
	// digest is that of its message, less any notes.
	digest string
	// inTree says that its file is known. placeless says that it is about the
	// whole file, and that its line is only a stand-in.
	inTree, placeless bool
	// onBaseLines says that it is on code which only a trial merge has.
	onBaseLines bool
	// counts says that the options let it be posted. One that does not count
	// still keeps its comment open.
	counts bool

	// repeats is set, with the reason, once it is dropped. onLikeness says that the words differ.
	repeats    *original
	reason     string
	onLikeness bool
	// unplaced says that it goes into the summary for want of a place, and listed for being like a comment.
	unplaced, listed bool
	// compared counts the later findings that were set against it.
	compared int
	text     *match.Text // filled in on first use
}

func (p *planner) readFindings(ctx context.Context) {
	unknown := map[string]bool{}
	for i := range p.tool.Findings {
		f := p.findingOf(&p.tool.Findings[i])
		f.position = i
		p.findings = append(p.findings, f)
		if !f.inTree && !f.onBaseLines && f.File != "" && !unknown[f.File] {
			unknown[f.File] = true
			p.unknownFiles = append(p.unknownFiles, f.File)
		}
	}
	if p.Only == OnlyNew && len(p.findings) > 0 {
		p.dateFindings(ctx)
	}
	for _, f := range p.findings {
		f.counts = p.counts(f)
	}
	p.sortWorstFirst()
}

func (p *planner) findingOf(read *findings.Finding) *finding {
	f := &finding{
		read: read, inTree: p.checked.locate(read),
		rank: record.SeverityRank(read.Severity), digest: marker.Digest(cmp.Or(read.Headline, said(read.Finding))),
	}
	f.Finding, f.placeless = read.Finding, read.Line == 0
	if f.inTree {
		carried, exact := p.carry(read.Finding)
		f.Finding, f.onBaseLines = carried, !exact
		f.inTree = exact || p.head.content(f.File).Len() > 0
	}
	if f.placeless && f.inTree {
		f.Line, f.Suggestion = 1, nil
	}
	f.span = diff.Span(f.Span())
	return f
}

// asReported is the finding without a line that only stands in.
func (f *finding) asReported() record.Finding {
	reported := f.Finding
	if f.placeless {
		reported.Line = 0
	}
	return reported
}

// sortWorstFirst puts the findings on new lines first among those of one severity.
func (p *planner) sortWorstFirst() {
	byRank := make([][]*finding, 2*len(record.Severities))
	for _, f := range p.findings {
		rank := 2 * f.rank
		if p.diff.adds(f.File, f.span) {
			rank++
		}
		byRank[rank] = append(byRank[rank], f)
	}
	slices.Reverse(byRank)
	p.findings = slices.Concat(byRank...)
}

// said is what a finding says in words.
func said(f record.Finding) string { return cmp.Or(strings.TrimSpace(f.Message), f.Rule) }

func (p *planner) counts(f *finding) bool {
	switch {
	case f.read.InBaseline, f.age == inBase, p.isTooSlight(f):
		return false
	case f.age == notInBase:
		return true
	case f.onBaseLines: // unless its range takes in the pull request's own lines too
		return f.span.Len() > 1 && p.diff.adds(f.File, f.span)
	case p.Only == "", f.File == "": // what is said of the whole change is about it
		return true
	case f.read.StopsTool && p.diff.files[f.File] != nil: // a missing bracket is often reported lines away
		return true
	case !f.inTree:
		return p.diff.mayChange(f.File)
	case p.Only == OnlyFiles, f.placeless:
		return p.diff.files[f.File] != nil
	case p.Only == OnlyDiff:
		return p.diff.shows(f.File, f.span)
	}
	return p.diff.adds(f.File, f.span)
}

// isTooSlight takes a finding of no known severity for a minor one, unless that would slip it past a gate.
func (p *planner) isTooSlight(f *finding) bool {
	switch {
	case p.MinSeverity == "":
		return false
	case p.FailOn != "":
		return !reaches(f.Severity, p.MinSeverity)
	}
	return f.rank < record.SeverityRank(p.MinSeverity)
}

func (p *planner) findingText(f *finding) *match.Text {
	if f.text == nil {
		remark := match.Remark{Message: said(f.Finding), Suggestion: f.Suggestion, Rule: f.Rule}
		if !f.placeless {
			remark.Code = p.code(f.File, f.span)
		}
		f.text = match.Prepare(remark)
	}
	return f.text
}

func (p *planner) code(path string, span diff.Range) string {
	return p.head.content(path).Slice(span).String()
}

// codeDigest stands for a finding's own line.
func (p *planner) codeDigest(f *finding) string {
	return marker.Digest(p.code(f.File, diff.Span(0, int(f.Line))))
}
