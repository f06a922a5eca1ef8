package plan

import (
	"cmp"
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
	OnlyAdded = "added"
	OnlyDiff  = "diff"
	OnlyFiles = "files"
)

// finding is one finding on its way to a comment, the summary, or nowhere.
type finding struct {
	record.Finding
	tool      string
	fix       findings.Fix
	stopsTool bool
	span      diff.Range
	// position is its place in the review, and rank that of its severity.
	position, rank int
	// digest is that of its message, less any notes.
	digest string
	// inTree says that its file is known. placeless says that it is about the
	// whole file, and that its line is only a stand-in.
	inTree, placeless bool
	// counts says that the options let it be posted. One that does not count
	// still keeps its comment open.
	counts bool

	// repeats is set, with the reason, once it is dropped. onLikeness says that the words differ.
	repeats    *original
	reason     string
	onLikeness bool
	// unplaced says that it goes into the summary.
	unplaced bool
	// compared counts the later findings that were set against it.
	compared int
	text     *match.Text // filled in on first use
}

func (p *planner) readFindings(found []findings.Finding) {
	unknown, recounter := map[string]bool{}, findings.NewRecounter(p.content)
	for i, read := range found {
		f := p.findingOf(read, recounter)
		f.position = i
		p.findings = append(p.findings, f)
		if !f.inTree && f.File != "" && !unknown[f.File] {
			unknown[f.File] = true
			p.unknownFiles = append(p.unknownFiles, f.File)
		}
	}
	p.caps = capsOf(p.findings)
	p.sortWorstFirst()
}

func (p *planner) findingOf(read findings.Finding, recounter findings.Recounter) *finding {
	file, inTree := p.diff.tree.Find(read)
	if inTree && read.NeedsFile() {
		read.LocateIn(p.content(file))
	} else if inTree {
		recounter.Recount(&read, file)
	}
	f := &finding{
		Finding: read.Finding, tool: read.Tool, fix: read.Fix, stopsTool: read.StopsTool,
		rank: record.SeverityRank(read.Severity), digest: marker.Digest(cmp.Or(read.Headline, said(read.Finding))),
		inTree: inTree, placeless: read.Line == 0,
	}
	f.File = file
	if f.placeless && f.inTree {
		f.Line, f.Suggestion, f.fix = 1, nil, findings.Fix{}
	}
	f.span = diff.Span(f.Span())
	f.counts = !read.InBaseline && p.counts(f)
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
	if p.MinSeverity != "" && f.rank < record.SeverityRank(p.MinSeverity) {
		return false
	}
	switch {
	case p.Only == "", f.File == "": // what is said of the whole change is about it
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

// content is a file of the head, which is empty if it cannot be read.
func (p *planner) content(path string) *diff.File {
	file, err := p.pr.File(p.pr.Head, path)
	if err != nil {
		return diff.NewFile("")
	}
	content, err := p.pr.Text(file)
	if err != nil {
		return diff.NewFile("")
	}
	return content
}

func (p *planner) code(path string, span diff.Range) string {
	return p.content(path).Slice(span).String()
}

// codeDigest stands for a finding's own line.
func (p *planner) codeDigest(f *finding) string {
	return marker.Digest(p.code(f.File, diff.Span(0, int(f.Line))))
}
