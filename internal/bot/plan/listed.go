package plan

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"dokimi/internal/diff"
	"dokimi/internal/marker"
	"dokimi/internal/match"
	"dokimi/internal/prose"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
)

// This file writes and reads the rows of the summary comment, which is the only
// memory of the findings that have no comment of their own.

// row is a finding in the summary's list.
type row struct {
	record.Finding
	// said is its message and label, as Markdown.
	said string
	// code is the digest of what it is about: its line, or else its file, or else the whole head.
	code string
	// like is the comment that it resembles, as Markdown. endsWith is that comment's key, unless the row may be a worse problem.
	like, endsWith string
}

func (p *planner) rowOf(f *finding) row {
	listed := row{Finding: f.asReported(), said: p.saidInRow(f.Finding)}
	if !p.Exhaustive { // whose silence is enough to end a row
		listed.code = p.head.codeOfRow(listed.Finding)
	}
	if !f.listed {
		return listed
	}
	var key, severity string
	if other := f.repeats.finding; other != nil {
		listed.like = quotePlace(other.asReported()) + " " + p.md.Line(gist(said(other.Finding)))
		key, severity = p.keyOf(other), other.Severity
	}
	if c := f.comment(); c != nil {
		listed.like = cmp.Or(listed.like, quotePlace(c.asFinding())+" "+p.md.Line(c.about()))
		key, severity = c.mark.Key, c.mark.Severity
	}
	if f.isWorseRepeat || weight(f.Severity) <= weight(severity) {
		listed.endsWith = key
	}
	return listed
}

func (w writer) saidInRow(f record.Finding) string {
	said := w.md.Line(text.OneLine(f.Message, 300))
	if label := w.labelOf(f, ""); label != "" {
		said += " <sub>" + label + "</sub>"
	}
	return said
}

func (r revision) codeOfRow(f record.Finding) string {
	file, _ := r.pr.File(r.ID, f.File) // one that cannot be read does not exist
	switch {
	case !file.Exists():
		root, _ := r.pr.Repo.TreeOf(r.ID) // its paths have been read
		return marker.Digest(string(root))
	case f.Line == 0:
		return marker.Digest(string(file.Blob))
	}
	return marker.Digest(r.code(f.File, diff.Span(0, int(f.Line))))
}

func shownPath(file string) string { return strings.ReplaceAll(text.OneLine(file, 200), "`", "'") }

func quotePlace(f record.Finding) string {
	return "`" + record.Place(shownPath(f.File), int(f.Line)) + "`"
}

func (r row) String() string {
	line := "- " + quotePlace(r.Finding) + " " + r.said
	hidden := r.code
	if r.endsWith != "" {
		hidden += " with=" + url.QueryEscape(r.endsWith)
	}
	if shownPath(r.File) != r.File {
		hidden += " file=" + url.QueryEscape(r.File)
	}
	if hidden != "" {
		line += " <!-- " + strings.TrimSpace(hidden) + " -->"
	}
	if r.like != "" {
		line += "\n  - like the comment on " + r.like
	}
	return line + "\n"
}

// rowPattern reads a row. One with no digest is taken to be about the code that is there now.
var rowPattern = regexp.MustCompile("(?m)^- `([^`]*?)(?::(\\d{1,9}))?` ?(.*?)" +
	`(?: <!--(?: (\w+))?(?: with=(\S+))?(?: file=(\S+))? -->)?(?:\n  - like the comment on (.*))?$`)

func rowsIn(summary string) []row {
	var rows []row
	for _, found := range rowPattern.FindAllStringSubmatch(strings.ReplaceAll(summary, "\r\n", "\n"), -1) {
		line, _ := strconv.Atoi(found[2])      // 0 where there is none
		file, _ := url.QueryUnescape(found[6]) // empty where the path is shown as it is
		listed := row{said: found[3], code: found[4], endsWith: found[5], like: found[7]}
		listed.File, listed.Line = cmp.Or(file, found[1]), record.Line(line)
		if listed.File == record.Place("", 0) {
			listed.File = ""
		}
		listed.Message, listed.Severity = gist(prose.Parse(label.ReplaceAllString(listed.said, "")).Text()), severityOf(listed.said)
		rows = append(rows, listed)
	}
	return rows
}

// stillListed returns the rows of the last summary that this run neither reports nor ends.
func (p *planner) stillListed() (kept []row) {
	findingsIn := groupBy(p.findings, func(f *finding) string { return f.File })
	for _, listed := range rowsIn(p.lastSummary().Body) {
		isUnchanged, isOnCode := p.followRow(&listed)
		known := facts{
			run: p.runOn(listed.File), exhaustive: p.Exhaustive, mayBeCapped: p.tool.Caps.Reached != "",
			linesChanged: isOnCode && !isUnchanged,
		}
		keepsIt := func(c *comment) bool {
			return c.mark.Key == listed.endsWith && (c.state == open && c.verdict.claim == noClaim || c.verdict.claim == back)
		}
		commentIsOver := listed.endsWith != "" && !slices.ContainsFunc(p.comments, keepsIt)
		isEnded := endsRow(known, failsGate(listed.Severity, p.FailOn), commentIsOver)
		if !isEnded && !p.isReportedAgain(listed, isUnchanged, findingsIn[listed.File]) {
			kept = append(kept, listed)
		}
	}
	return kept
}

// followRow moves a row to where its line is now. It reports whether what it is about is still there, and whether that is a line.
func (co *checkout) followRow(listed *row) (isUnchanged, isOnCode bool) {
	renamed, _ := revision{co.pr.Present(co.pull.Push.Before), co.pr}.follow(listed.File, co.head)
	listed.File = cmp.Or(renamed, listed.File)
	here := co.head.codeOfRow(listed.Finding)
	listed.code = cmp.Or(listed.code, here)
	lines := co.head.content(listed.File).Lines()
	isOnCode = listed.Line > 0 && len(lines) > 0
	if listed.code == here || !isOnCode {
		return listed.code == here, isOnCode
	}
	for apart := 1; apart <= len(lines); apart++ {
		for _, line := range []int{int(listed.Line) + apart, int(listed.Line) - apart} {
			if lines.All().Contains(line) && marker.Digest(lines[line-1]) == listed.code {
				listed.Line = record.Line(line)
				return true, true
			}
		}
	}
	return false, true
}

// isReportedAgain reports whether a finding of this run takes a row's place.
func (p *planner) isReportedAgain(listed row, isUnchanged bool, inFile []*finding) bool {
	earlier := match.Prepare(match.Remark{Message: listed.said})
	return slices.ContainsFunc(inFile, func(f *finding) bool {
		apart := int(f.asReported().Line - listed.Line)
		apart = max(apart, -apart)
		switch {
		case !f.counts, apart > p.Distance, weight(f.Severity) < weight(listed.Severity):
			return false
		case strings.HasPrefix(listed.said, p.md.Line(text.OneLine(f.Message, 300))):
			return apart == 0 || !isUnchanged
		case listed.like != "" && !f.listed: // it may be the very finding that the row was set beside
			return false
		}
		pair := match.Pair{A: earlier, B: f.text(), Lines: apart}
		repeat := match.Shipped().Repeat
		return !pair.IsTwoFindings() && !pair.NamesTwoThings() && repeat.Score(pair) >= repeat.Same
	})
}
