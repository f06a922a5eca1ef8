package document

import (
	"fmt"
	"html"
	"sort"
	"strings"

	"dokimi/internal/forge"
	"dokimi/internal/prose"
	"dokimi/internal/prose/text"
)

// markdown writes for no forge in particular.
var markdown prose.Writer

// markdownCell is the most characters of a cell.
const markdownCell = 160

// Markdown renders the document as one comment on any forge. The longest tables
// are cut until it fits.
func (d Document) Markdown() []byte {
	const room = forge.CommonMaxBody - 500
	// No row is shorter than ten bytes.
	most := sort.Search(room/10, func(most int) bool { return len(d.markdown(most+1)) > room })
	return []byte(text.Cut(d.markdown(max(most, 1)), room))
}

func (d Document) markdown(most int) string {
	var out strings.Builder
	fmt.Fprintf(&out, "# %s\n", escape(d.Title))
	layout := "\n**%s**\n"
	for _, paragraph := range d.Lead {
		fmt.Fprintf(&out, layout, escape(paragraph))
		layout = "\n%s\n"
	}
	for _, section := range d.Sections {
		if section.Folded {
			fmt.Fprintf(&out, "\n<details><summary>%s</summary>\n%s\n</details>\n",
				html.EscapeString(line(section.Heading)), section.markdown(most))
		} else {
			fmt.Fprintf(&out, "\n## %s\n%s", escape(section.Heading), section.markdown(most))
		}
	}
	return out.String()
}

func (s Section) markdown(most int) string {
	var out strings.Builder
	if len(s.Rows) > 0 {
		fmt.Fprintf(&out, "\n| %s |\n|%s\n",
			strings.Join(each(s.Columns, escape), " | "), strings.Repeat(" --- |", len(s.Columns)))
	}
	for _, row := range s.Rows[:min(len(s.Rows), most)] {
		// A table is cut into cells before code is read, so a bar in code needs its backslash too.
		cells := each(row.markdown(), barsInCell.Replace)
		fmt.Fprintf(&out, "| %s |\n", strings.Join(cells, " | "))
	}
	for _, item := range s.Items[:min(len(s.Items), most)] {
		fmt.Fprintf(&out, "\n- %s\n", markdown.Line(line(item.Text)))
		for _, row := range item.Rows[:min(len(item.Rows), most)] {
			fmt.Fprintf(&out, "  - %s\n", strings.Join(row.markdown(), " "))
		}
		if len(item.Rows) > most {
			fmt.Fprintf(&out, "  - and %d more\n", len(item.Rows)-most)
		}
	}
	for _, note := range s.Notes[:min(len(s.Notes), most)] {
		fmt.Fprintf(&out, "\n%s\n", escape(note))
	}
	if cut := max(len(s.Rows)-most, 0) + max(len(s.Items)-most, 0) + max(len(s.Notes)-most, 0); cut > 0 {
		fmt.Fprintf(&out, "\n%d more do not fit in a comment; the other formats have them.\n", cut)
	}
	return out.String()
}

func escape(s string) string { return markdown.Plain(line(s)) }

var barsInCell = strings.NewReplacer(`\|`, `\|`, "|", `\|`)

func (r Row) markdown() []string {
	cells := each(r.Cells, func(cell string) string { return markdown.Plain(text.OneLine(cell, markdownCell)) })
	if r.URL != "" {
		cells[0] = markdown.Link(text.OneLine(r.Cells[0], markdownCell), r.URL)
	}
	return cells
}
