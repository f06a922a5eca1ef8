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
	// unchanged says that this is still there.
	unchanged bool
	// like is the comment that it resembles, as Markdown. endsWith is that comment's key, unless the row is the worse.
	like, endsWith string
}

func (p *planner) rowOf(f *finding) row {
	listed := row{Finding: f.asReported(), said: p.saidInRow(f.Finding)}
	if !p.Exhaustive { // whose silence is enough to end a row
		listed.code = p.codeOfRow(listed.Finding)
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
		place := record.Finding{File: c.thread.Push.File, Line: c.thread.Push.Line}
		listed.like = cmp.Or(listed.like, quotePlace(place)+" "+p.md.Line(c.about()))
		key, severity = c.mark.Key, c.mark.Severity
	}
	if weight(f.Severity) <= weight(severity) {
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

func (p *planner) codeOfRow(f record.Finding) string {
	file, _ := p.pr.File(p.pr.Head, f.File) // one that cannot be read does not exist
	switch {
	case !file.Exists():
		root, _ := p.pr.Repo.TreeOf(p.pr.Head) // readDiff has read it
		return marker.Digest(string(root))
	case f.Line == 0:
		return marker.Digest(string(file.Blob))
	}
	return marker.Digest(p.code(f.File, diff.Span(0, int(f.Line))))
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
func (p *planner) stillListed() []row {
	rows := rowsIn(p.lastSummary().Body)
	if len(rows) == 0 {
		return nil
	}
	byFile := map[string][]*finding{}
	for _, f := range p.findings {
		if f.counts {
			byFile[f.File] = append(byFile[f.File], f)
		}
	}
	var kept []row
	for _, listed := range rows {
		isOnCode := p.followRow(&listed)
		known := rowFacts{
			facts:         facts{run: p.runOn(listed.File), exhaustive: p.Exhaustive, mayBeCapped: p.caps.Reached != ""},
			failsGate:     failsGate(listed.Severity, p.FailOn),
			commentIsOver: listed.endsWith != "" && !p.staysOpen(listed.endsWith),
		}
		known.linesChanged = isOnCode && !listed.unchanged
		if !known.endRow() && !p.isReportedAgain(listed, byFile[listed.File]) {
			kept = append(kept, listed)
		}
	}
	return kept
}

// staysOpen reports whether the comment with a key is open after the plan.
func (p *planner) staysOpen(key string) bool {
	return slices.ContainsFunc(p.comments, func(c *comment) bool {
		return c.mark.Key == key && (c.state == open && c.verdict.claim == noClaim || c.verdict.claim == back)
	})
}

// followRow moves a row to where its line is now. It reports whether the row is about a line at all.
func (p *planner) followRow(listed *row) (isOnCode bool) {
	before := revision{pr: p.pr, commit: p.pr.Present(p.pull.Push.Before)}
	if change := before.follow(listed.File, p.pr.Head); change != nil {
		listed.File = change.To.Path
	}
	here := p.codeOfRow(listed.Finding)
	listed.code = cmp.Or(listed.code, here)
	listed.unchanged = listed.code == here
	lines := p.head.content(listed.File).Lines()
	if listed.Line == 0 || len(lines) == 0 {
		return false
	}
	for apart := 1; !listed.unchanged && apart <= len(lines); apart++ {
		for _, line := range []int{int(listed.Line) + apart, int(listed.Line) - apart} {
			if !listed.unchanged && lines.All().Contains(line) && marker.Digest(lines[line-1]) == listed.code {
				listed.Line, listed.unchanged = record.Line(line), true
			}
		}
	}
	return true
}

// isReportedAgain reports whether a finding of this run takes a row's place.
func (p *planner) isReportedAgain(listed row, inFile []*finding) bool {
	earlier := match.Prepare(match.Remark{Message: listed.said})
	return slices.ContainsFunc(inFile, func(f *finding) bool {
		apart := int(f.asReported().Line - listed.Line)
		apart = max(apart, -apart)
		switch {
		case apart > p.Distance, weight(f.Severity) < weight(listed.Severity):
			return false
		case strings.HasPrefix(listed.said, p.md.Line(text.OneLine(f.Message, 300))):
			return apart == 0 || !listed.unchanged
		case listed.like != "" && !f.listed: // it may be the very finding that the row was set beside
			return false
		}
		pair := match.Pair{A: earlier, B: p.findingText(f), Lines: apart}
		repeat := match.Shipped().Repeat
		return !pair.IsTwoFindings() && !pair.NamesTwoThings() && repeat.Score(pair) >= repeat.Same
	})
}
