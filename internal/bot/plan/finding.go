package plan

import (
	"cmp"
	"slices"
	"strings"

	"dokimi/internal/bot/marker"
	"dokimi/internal/diff"
	"dokimi/internal/findings"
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
	fix  findings.Fix
	span diff.Range
	// position is its place in the review.
	position int
	// digest is that of its message.
	digest string
	// inTree says that its file is known. placeless says that it is about the
	// whole file, and that its line is only a stand-in.
	inTree, placeless bool
	// counts says that the options let it be posted. One that does not count
	// still keeps its comment open.
	counts bool
	// repeats is set, with the reason, once it is dropped.
	repeats *original
	reason  string

	// compared counts the later findings that were set against it.
	compared int
	text     *match.Text // filled in on first use
}

// original is what a finding repeats: a comment, or another finding.
type original struct {
	comment *comment
	finding *finding
}

func (p *planner) readFindings(found []findings.Finding) (err error) {
	if len(found) == 0 {
		return nil
	}
	if p.diff, err = readDiff(p.pr, p.target.Head); err != nil {
		return err
	}
	type reading struct {
		file  string
		known bool
	}
	readings := map[string]reading{}
	for i, read := range found {
		path, seen := readings[read.File]
		if !seen {
			path.file, path.known = p.diff.tree.Find(read.File)
			readings[read.File] = path
			if !path.known && read.File != "" {
				p.UnknownFiles = append(p.UnknownFiles, read.File)
			}
		}
		f := &finding{Finding: read.Finding, fix: read.Fix, digest: marker.Digest(said(read.Finding)), inTree: path.known, placeless: read.Line == 0}
		f.File, f.position = path.file, i
		if f.placeless && f.inTree {
			f.Line, f.Suggestion, f.fix = 1, nil, findings.Fix{}
		}
		f.span = diff.Span(f.Span())
		f.counts = !read.InBaseline && p.counts(f)
		p.findings = append(p.findings, f)
	}
	p.sortWorstFirst()
	return nil
}

// sortWorstFirst puts the findings on new lines first among those of one severity.
func (p *planner) sortWorstFirst() {
	byRank := make([][]*finding, 2*len(record.Severities))
	for _, f := range p.findings {
		rank := 2 * record.SeverityRank(f.Severity)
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
	if p.MinSeverity != "" && record.SeverityRank(f.Severity) < record.SeverityRank(p.MinSeverity) {
		return false
	}
	switch {
	case p.Only == "", f.File == "": // what is said of the whole change is about it
		return true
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

func (f *finding) drop(repeats original, reason string) {
	f.repeats, f.reason = &repeats, reason
	if repeats.comment != nil {
		repeats.comment.repeated = true
	}
}

// comment returns the thread that a finding repeats, itself or through another finding.
func (f *finding) comment() *comment {
	for f.repeats != nil && f.repeats.finding != nil {
		f = f.repeats.finding
	}
	if f.repeats == nil {
		return nil
	}
	return f.repeats.comment
}

func (f *finding) duplicate() record.Duplicate {
	duplicate := record.Duplicate{Type: record.TypeDuplicate, Finding: f.Finding, Reason: f.reason}
	c := f.comment()
	if c == nil {
		duplicate.Of.Finding = &f.repeats.finding.Finding
		return duplicate
	}
	duplicate.Of = record.Original{ID: c.thread.ID, Thread: string(c.thread.NodeID), URL: string(c.thread.URL)}
	if c.dismissed {
		duplicate.Reason = record.DuplicateDismissed
	}
	return duplicate
}
