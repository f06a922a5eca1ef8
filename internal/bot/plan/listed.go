package plan

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"dokimi/internal/diff"
	"dokimi/internal/marker"
	"dokimi/internal/match"
	"dokimi/internal/prose"
	"dokimi/internal/prose/markdown"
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
}

func (p *planner) rowOf(f *finding) row {
	said := markdown.Line(text.OneLine(f.Message, 300))
	if label := labelOf(f.Finding, ""); label != "" {
		said += " <sub>" + label + "</sub>"
	}
	listed := row{Finding: f.asReported(), said: said}
	if !p.Exhaustive { // whose silence is enough to end a row
		listed.code = p.codeOfRow(listed.Finding)
	}
	return listed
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

func (r row) String() string {
	place := strings.ReplaceAll(text.OneLine(record.Place(r.File, 0), 200), "`", "'")
	line := "- `" + record.Place(place, int(r.Line)) + "` " + r.said
	if r.code != "" {
		line += " <!-- " + r.code + " -->"
	}
	return line + "\n"
}

// rowPattern reads a row. One with no digest is taken to be about the code that is there now.
var rowPattern = regexp.MustCompile("(?m)^- `([^`]*?)(?::(\\d{1,9}))?` ?(.*?)(?: <!-- (\\w+) -->)?\r?$")

func rowsIn(summary string) []row {
	var rows []row
	for _, found := range rowPattern.FindAllStringSubmatch(summary, -1) {
		line, _ := strconv.Atoi(found[2]) // 0 where there is none
		listed := row{said: found[3], code: found[4]}
		listed.File, listed.Line = found[1], record.Line(line)
		if listed.File == record.Place("", 0) {
			listed.File = ""
		}
		listed.Message, listed.Severity = gist(prose.Parse(listed.said).Text()), severityOf(listed.said)
		rows = append(rows, listed)
	}
	return rows
}

// stillListed returns the rows of the last summary that this run neither reports nor shows to be gone.
func (p *planner) stillListed() []row {
	if p.Exhaustive && p.Closing.Run.IsWhole() && !p.caps.reached {
		return nil
	}
	byFile := map[string][]*finding{}
	for _, f := range p.findings {
		if f.counts {
			byFile[f.File] = append(byFile[f.File], f)
		}
	}
	var kept []row
	for _, listed := range rowsIn(p.lastSummary().Body) {
		isOnCode := p.followRow(&listed)
		isGone := isOnCode && !listed.unchanged && p.Closing.Run.IsWhole() || !isOnCode && p.Exhaustive && p.Closing.Run.IsWhole()
		if !isGone && !p.isReportedAgain(listed, byFile[listed.File]) {
			kept = append(kept, listed)
		}
	}
	return kept
}

// followRow moves a row to where its line is now. It reports whether the row is about a line at all.
func (p *planner) followRow(listed *row) (isOnCode bool) {
	if before, err := p.pr.File(p.pr.Present(p.pull.Push.Before), listed.File); err == nil {
		if now, err := p.pr.Follow(before, p.pr.Head); err == nil && now.Exists() {
			listed.File = now.Path
		}
	}
	here := p.codeOfRow(listed.Finding)
	listed.code = cmp.Or(listed.code, here)
	listed.unchanged = listed.code == here
	lines := p.content(listed.File).Lines()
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

func (p *planner) isReportedAgain(listed row, inFile []*finding) bool {
	earlier := match.Prepare(match.Remark{Message: listed.said})
	return slices.ContainsFunc(inFile, func(f *finding) bool {
		apart := int(f.asReported().Line - listed.Line)
		apart = max(apart, -apart)
		if apart > p.Distance || f.rank < record.SeverityRank(listed.Severity) {
			return false
		}
		if strings.HasPrefix(listed.said, markdown.Line(text.OneLine(f.Message, 300))) {
			return apart == 0 || !listed.unchanged
		}
		pair := match.Pair{A: earlier, B: p.findingText(f), Lines: apart}
		repeat := match.Shipped().Repeat
		return !pair.IsTwoFindings() && !pair.NamesTwoThings() && repeat.Score(pair) >= repeat.Same
	})
}
