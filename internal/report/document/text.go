package document

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"dokimi/internal/prose/text"
)

const (
	// width is that of a terminal, in characters.
	width = 100
	// gap is the space between two columns.
	gap = 2
	// A terminal gets so many rows of a folded table, items of a list, and rows of an item.
	foldedRows, listItems, itemRows = 12, 12, 3
)

// Text renders the document for a terminal. Its lead stands in for its title.
func (d Document) Text() []byte {
	var out strings.Builder
	if len(d.Lead) == 0 {
		wrap(&out, "", "", d.Title)
	}
	for _, paragraph := range d.Lead {
		wrap(&out, "", "", paragraph)
	}
	for _, section := range d.Sections {
		wrap(&out, "\n", "", section.Heading)
		section.text(&out)
	}
	return []byte(text.ForLog(out.String()))
}

func (s Section) text(out *strings.Builder) {
	rows := s.Rows
	if s.Folded {
		rows = rows[:min(len(rows), foldedRows)]
	}
	if len(rows) > 0 {
		table(out, "  ", append([]Row{{Cells: s.Columns}}, rows...), s.IsWide)
	}
	items, leftOut := s.Items[:min(len(s.Items), listItems)], len(s.Rows)-len(rows)
	for _, item := range items {
		wrap(out, "  - ", "    ", item.Text)
		table(out, "      ", item.Rows[:min(len(item.Rows), itemRows)], false)
		leftOut += max(len(item.Rows)-itemRows, 0)
	}
	for _, item := range s.Items[len(items):] {
		leftOut += len(item.Rows)
	}
	if leftOut > 0 {
		fmt.Fprintf(out, "  The other formats have %d more.\n", leftOut)
	}
	for _, note := range s.Notes {
		wrap(out, "  ", "  ", note)
	}
}

func wrap(out *strings.Builder, first, indent, paragraph string) {
	out.WriteString(first)
	used := len(indent)
	for i, word := range strings.Fields(line(paragraph)) {
		length := utf8.RuneCountInString(word)
		if i > 0 && used+1+length > width {
			out.WriteString("\n" + indent)
			used = len(indent)
		} else if i > 0 {
			out.WriteString(" ")
			used++
		}
		out.WriteString(word)
		used += length
	}
	out.WriteString("\n")
}

// table aligns some rows. Where they do not fit, it cuts the widest columns, or else goes on below.
func table(out *strings.Builder, indent string, rows []Row, inParts bool) {
	var widths []int
	for _, row := range rows {
		for c, cell := range row.Cells {
			if c == len(widths) {
				widths = append(widths, 0)
			}
			widths[c] = max(widths[c], utf8.RuneCountInString(cut(cell, width)))
		}
	}
	shown := len(widths)
	for inParts && shown > 2 && excess(indent, widths[:shown]) > 0 {
		shown--
	}
	fitted := widths[:shown]
	for range excess(indent, fitted) {
		fitted[slices.Index(fitted, slices.Max(fitted))]--
	}
	var rest []Row
	for _, row := range rows {
		var line strings.Builder
		for c, cell := range row.Cells[:shown] {
			fmt.Fprintf(&line, "%-*s", widths[c]+gap, cut(cell, widths[c]))
		}
		out.WriteString(strings.TrimRight(indent+line.String(), " ") + "\n")
		rest = append(rest, Row{Cells: slices.Concat(row.Cells[:1], row.Cells[shown:])})
	}
	if shown < len(widths) {
		out.WriteString("\n")
		table(out, indent, rest, true)
	}
}

func excess(indent string, widths []int) int {
	used := len(indent) - gap
	for _, w := range widths {
		used += gap + w
	}
	return used - width
}

// cut keeps the two spaces with which a row is set under the one before.
func cut(cell string, limit int) string {
	if strings.HasPrefix(cell, "  ") && limit > 2 {
		return "  " + text.OneLine(text.Cut(cell, 8*width), limit-2)
	}
	return text.OneLine(text.Cut(cell, 8*width), limit)
}
