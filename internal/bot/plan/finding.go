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
	head revision
	span diff.Range
	age  age
	// position is its place in the review, and rank that of its severity.
	position, rank int
	// digest is that of its message, less any notes.
	digest string
	// inTree says that its file is known. placeless says that it is about the
	// whole file, and that its line is only a stand-in.
	inTree, placeless bool
	// isAdded says that it is on a line which the pull request adds, and onBaseLines on code which only a trial merge has.
	isAdded, onBaseLines bool
	// counts says that the options let it be posted. One that does not count
	// still keeps its comment open.
	counts bool

	// repeats is set, with the reason, once it is dropped. onLikeness says that the words differ.
	repeats    *original
	reason     string
	onLikeness bool
	// unplaced says that it goes into the summary for want of a place, and listed for being like a comment.
	unplaced, listed bool
	// isWorseRepeat says that it is listed although it is known to be its comment's finding.
	isWorseRepeat bool
	// compared counts the later findings that were set against it.
	compared int
	prepared *match.Text // filled in on first use
}

func (co *checkout) readFindings(ctx context.Context, options Options) {
	all, unknown := make([]*finding, len(co.tool.Findings)), map[string]bool{}
	for i := range co.tool.Findings {
		read := &co.tool.Findings[i]
		f := &finding{
			Finding: read.Finding, read: read, head: co.head, position: i, rank: record.SeverityRank(read.Severity),
			placeless: read.Line == 0,
		}
		if read.InTree {
			carried, exact := co.carry(read.Finding)
			f.Finding, f.onBaseLines = carried, !exact
			f.inTree = exact || co.head.content(f.File).Len() > 0
		} else if f.File != "" && !unknown[f.File] {
			unknown[f.File] = true
			co.unknownFiles = append(co.unknownFiles, f.File)
		}
		if f.placeless && f.inTree {
			f.Line, f.Suggestion = 1, nil
		}
		f.span = diff.Span(f.Span())
		f.isAdded = co.diff.adds(f.File, f.span)
		all[i] = f
	}
	if options.Only == OnlyNew && len(all) > 0 {
		co.dateFindings(ctx, all, options)
	}
	// Most of a flood does not count, and then matters only where it may keep a comment open or its file is not as committed.
	commentsIn := groupBy(co.comments, func(c *comment) string { return c.file })
	for _, f := range all {
		f.counts = options.counts(f, &co.diff)
		if f.counts || commentsIn[f.File] != nil || co.tool.Uncommitted[f.File] {
			f.digest = marker.Digest(cmp.Or(f.read.Headline, said(f.read.Finding)))
			co.findings = append(co.findings, f)
		}
	}
	slices.SortFunc(co.findings, func(a, b *finding) int {
		return cmp.Or(b.rank-a.rank, falseFirst(b.isAdded, a.isAdded), a.position-b.position)
	})
}

// asReported is the finding without a line that only stands in.
func (f *finding) asReported() record.Finding {
	reported := f.Finding
	if f.placeless {
		reported.Line = 0
	}
	return reported
}

// said is what a finding says in words.
func said(f record.Finding) string { return cmp.Or(strings.TrimSpace(f.Message), f.Rule) }

func (o Options) counts(f *finding, d *pullDiff) bool {
	// A finding of no known severity is taken for a minor one, unless that would slip it past a gate.
	isTooSlight := o.MinSeverity != "" && f.rank < record.SeverityRank(o.MinSeverity)
	isTooSlight = isTooSlight && (o.FailOn == "" || weight(f.Severity) != unknownWeight)
	switch {
	case f.read.InBaseline, f.age == inBase, isTooSlight:
		return false
	case f.age == notInBase:
		return true
	case f.onBaseLines: // unless its range takes in the pull request's own lines too
		return f.span.Len() > 1 && f.isAdded
	case o.Only == "", f.File == "": // what is said of the whole change is about it
		return true
	case f.read.StopsTool && d.changes(f.File): // a missing bracket is often reported lines away
		return true
	case !f.inTree:
		return d.mayChange(f.File)
	case o.Only == OnlyFiles, f.placeless:
		return d.changes(f.File)
	case o.Only == OnlyDiff:
		return d.shows(f.File, f.span)
	}
	return f.isAdded
}

// text is what it says, with the code that it is on.
func (f *finding) text() *match.Text {
	if f.prepared == nil {
		remark := match.Remark{Message: said(f.Finding), Suggestion: f.Suggestion, Rule: f.Rule}
		if !f.placeless {
			remark.Code = f.head.code(f.File, f.span)
		}
		f.prepared = match.Prepare(remark)
	}
	return f.prepared
}

// codeDigest stands for its own line.
func (f *finding) codeDigest() string {
	return marker.Digest(f.head.code(f.File, diff.Span(0, int(f.Line))))
}
