package findings

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"dokimi/internal/diff"
	"dokimi/internal/record"
)

// Unit is what a tool counts columns in.
type Unit string

// The units.
const (
	Bytes      Unit = "bytes"
	Characters Unit = "characters"
	UTF16      Unit = "utf16"
	// CharactersOrTabStops is sure only up to a line's first tab.
	CharactersOrTabStops Unit = "tab stops"
)

// formatsFix is an empty fix for a tool that prints a shared format, and may not keep to its standard.
func formatsFix(tool string, standard Unit) Fix {
	maker := toolNamed(tool)
	return Fix{Unit: cmp.Or(maker.Columns, standard), Unsafe: maker.UnsafeFixes}
}

// Position is a place in a file, counted from 1. Column 0 is the start of the
// line, or its end where a range ends. With Line 0, Column counts from the start of the file.
type Position struct{ Line, Column int }

// Edit replaces the text from Start up to End.
type Edit struct {
	Start, End Position
	Text       string
}

// Fix is some edits to a finding's file.
type Fix struct {
	Unit  Unit
	Edits []Edit
	// Unsafe says that it may change what the code does.
	Unsafe bool
	// lineEnd is the one that its offsets count, if that is known. A checkout may have another than the commit.
	lineEnd string
}

// maxWidening is how many lines a fix may add to the range of its finding.
const maxWidening = 10

var importInBlock = regexp.MustCompile(`^[ \t]+(?:import|from) `)

const byteOrderMark = "\ufeff"

// Suggest returns a finding with the fix as a suggestion of whole lines, and its range
// widened to those, and says whether that is safe to apply with a click. A fix that does
// not fit the file is left out.
func (f Fix) Suggest(finding record.Finding, file *diff.File) (suggesting record.Finding, safe bool) {
	// Ruff and eslint do not count the mark. Of other tools that is not known.
	content, marked := strings.CutPrefix(file.Content(), byteOrderMark)
	if f.lineEnd != "" {
		content = strings.ReplaceAll(strings.ReplaceAll(content, "\r\n", "\n"), "\n", f.lineEnd)
	}
	if marked || f.lineEnd != "" {
		file = diff.NewFile(content)
	}
	edits, ok := f.locate(file)
	if !ok || finding.Line == 0 {
		return finding, false
	}
	own := diff.Span(finding.Span())
	first, last := edits[0].start, edits[len(edits)-1].end
	span := diff.Span(min(own.Start, lineAt(file, first)), max(own.Last(), lineAt(file, max(last-1, first))))
	suggestion := applyWithin(file, span, edits)
	joinsNextLine := suggestion != "" && !strings.HasSuffix(suggestion, "\n") && span.End <= file.Len()
	if joinsNextLine {
		span.End++
		suggestion = applyWithin(file, span, edits)
	}
	// What a fix adds at the very end of a file has no line of its own.
	span.End = min(span.End, file.Len()+1)
	if span.Len() > own.Len()+maxWidening || !span.Contains(int(finding.Line)) {
		return finding, false
	}
	if span.Start < int(finding.Line) {
		finding.StartLine = span.Start
	}
	if span.Last() > int(finding.Line) {
		finding.EndLine = span.Last()
	}
	finding.Suggestion = new(strings.ReplaceAll(suggestion, "\r\n", "\n"))
	byOffsets := f.Edits[0].Start.Line == 0
	mayBeShifted := marked && (span.Start == 1 || byOffsets) || byOffsets && f.lineEnd == "" && span.Last() > 1
	// Two imports may each have a fix that removes it, and together leave their block empty.
	mayEmptyBlock := suggestion == "" && importInBlock.MatchString(file.Slice(span).String())
	return finding, !f.Unsafe && !mayBeShifted && !mayEmptyBlock && utf8.ValidString(content)
}

// splice is an edit by the offsets of its bytes.
type splice struct {
	start, end int
	text       string
}

func applyWithin(file *diff.File, span diff.Range, edits []splice) string {
	content := file.Content()
	at, end := len(content)-len(file.From(span.Start)), len(content)-len(file.From(span.End))
	var out strings.Builder
	for _, edit := range edits {
		out.WriteString(content[at:edit.start] + edit.text)
		at = edit.end
	}
	return out.String() + content[at:max(end, at)]
}

// locate returns the edits in order. It fails if one is outside the file, or two overlap.
func (f Fix) locate(file *diff.File) ([]splice, bool) {
	var edits []splice
	for _, edit := range f.Edits {
		edit.Start.Column = max(edit.Start.Column, 1)
		start, startFits := f.offset(file, edit.Start)
		end, endFits := f.offset(file, edit.End)
		if !startFits || !endFits || end < start {
			return nil, false
		}
		edits = append(edits, splice{start, end, edit.Text})
	}
	slices.SortStableFunc(edits, func(a, b splice) int { return a.start - b.start })
	for i := 1; i < len(edits); i++ {
		if edits[i].start < edits[i-1].end {
			return nil, false
		}
	}
	return edits, len(edits) > 0
}

func (f Fix) offset(file *diff.File, at Position) (offset int, fits bool) {
	text := file.Content()
	if at.Line > file.Len()+1 || at.Column < 0 {
		return 0, false
	}
	if at.Line > 0 {
		rest := file.From(at.Line)
		offset = len(text) - len(rest)
		text, _, _ = strings.Cut(rest, "\n")
		text = strings.TrimSuffix(text, "\r")
	}
	if at.Column == 0 {
		return offset + len(text), true
	}
	column := 1
	for i, r := range text {
		if column >= at.Column || r == '\t' && f.Unit == CharactersOrTabStops {
			return offset + i, column == at.Column
		}
		column += f.Unit.width(r)
	}
	return offset + len(text), column == at.Column
}

func (u Unit) width(r rune) int {
	switch u {
	case Bytes:
		return utf8.RuneLen(r)
	case UTF16:
		return utf16.RuneLen(r)
	}
	return 1
}
