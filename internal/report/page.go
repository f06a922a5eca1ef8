package report

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"html/template"
	"math"
	"slices"

	"dokimi/internal/diff"
	"dokimi/internal/git"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
)

//go:embed page
var pageFiles embed.FS

func render(name string, data any) ([]byte, error) {
	page, err := template.New(name).Funcs(template.FuncMap{
		"short": func(sha string) string { return git.ID(sha).Short() }, "rows": rows, "printable": printable,
	}).ParseFS(pageFiles, "page/"+name, "page/common.html", "page/style.css")
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = page.Execute(&out, data)
	return out.Bytes(), err
}

func printable(s string) string {
	var out bytes.Buffer
	for _, line := range diff.Split(s) {
		out.WriteString(text.Printable(diff.TrimEnding(line)) + "\n")
	}
	return out.String()
}

// row is a line of code on the page.
type row struct {
	Number  int
	Text    string
	Changed bool
}

// rows numbers the lines of a snippet, and marks those that the other lacks.
// Where the other is cut short, the lines past its end are not marked.
func rows(snippet, other record.Snippet, otherIsCut bool) []row {
	own := diff.Split(snippet.Text)
	edits := diff.Compare(diff.NewFile(snippet.Text), diff.NewFile(other.Text))
	if last := len(edits) - 1; otherIsCut && last >= 0 && edits[last].Old.End > len(own) {
		edits[last].Old.End = min(edits[last].Old.End, edits[last].Old.Start+edits[last].New.Len())
	}
	all := make([]row, len(own))
	for i, line := range own {
		_, unchanged := edits.Carry(i + 1)
		all[i] = row{snippet.Line + i, text.Printable(diff.TrimEnding(line)), !unchanged}
	}
	return all
}

// HTML is the page on which a maintainer audits the verdicts, doubtful ones first.
func (a *Audit) HTML() ([]byte, error) {
	isSure := func(thread record.Thread) int {
		if thread.Confidence == record.High {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(a.kept, func(x, y record.Thread) int { return isSure(x) - isSure(y) })
	return render("audit.html", struct {
		Document
		Threads  []record.Thread
		Outcomes text.Tally
	}{a.Document(), a.kept, a.Outcomes})
}

// The geometry of the plot, in pixels.
const plotLeft, plotWidth, plotTop, plotRow = 20, 680, 44, 52

type plot struct {
	Height, Axis int
	Ticks        []tick
	Arms         []plottedArm
}

type tick struct {
	X     int
	Label string
}

type plottedArm struct {
	Label                    string
	Y, X, Low, High, Floor   int
	HasInterval, HasTheFloor bool
}

func (r *Replay) plot() plot {
	arms := slices.DeleteFunc(slices.Clone(r.Arms), func(arm Arm) bool { return !arm.RecallAddressed.defined() })
	highest := 0.0
	for _, arm := range arms {
		highest = max(highest, float64(arm.RecallAddressed))
		if arm.ChanceAddressed.defined() {
			highest = max(highest, float64(arm.ChanceAddressed))
		}
		if arm.Interval != nil {
			highest = max(highest, arm.Interval.High)
		}
	}
	scale := cmp.Or(math.Ceil(highest*10)/10, 1)
	x := func(value float64) int { return plotLeft + int(math.Round(value/scale*plotWidth)) }
	p := plot{Axis: plotTop + plotRow*len(arms) - plotRow/2}
	p.Height = p.Axis + 24
	for i := range 6 {
		p.Ticks = append(p.Ticks, tick{x(scale * float64(i) / 5), fmt.Sprintf("%.2f", scale*float64(i)/5)})
	}
	for i, arm := range arms {
		plotted := plottedArm{
			Label: text.OneLine(arm.Arm, 70) + ": " + arm.RecallAddressed.String(), Y: plotTop + plotRow*i, X: x(float64(arm.RecallAddressed)),
			HasInterval: arm.Interval != nil, HasTheFloor: arm.ChanceAddressed.defined(),
		}
		if plotted.HasInterval {
			plotted.Low, plotted.High = x(arm.Interval.Low), x(arm.Interval.High)
		}
		if plotted.HasTheFloor {
			plotted.Floor = x(float64(arm.ChanceAddressed))
		}
		p.Arms = append(p.Arms, plotted)
	}
	return p
}

// HTML is the page of a replay, with a plot of the arms.
func (r *Replay) HTML() ([]byte, error) {
	return render("replay.html", struct {
		Document
		Plot        plot
		Differences []Difference
	}{r.summary(), r.plot(), r.Differences})
}
