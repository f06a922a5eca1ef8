package page

import (
	"fmt"
	"math"
	"slices"

	"dokimi/internal/prose/text"
	"dokimi/internal/replay/stats"
	"dokimi/internal/report/document"
	"dokimi/internal/report/replay"
)

// The geometry of the plot, in pixels.
const plotLeft, plotWidth, plotTop, plotRow = 20, 680, 34, 42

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

// bar is a recall to be plotted.
type bar struct {
	label         string
	recall, floor document.Number
	interval      *stats.Interval
}

func barsOf(r *replay.Replay) []bar {
	var points, places []bar
	for _, arm := range r.Arms {
		name := text.OneLine(arm.Arm, 60)
		if r.Basis == replay.BasisSamePoint {
			points = append(points, bar{name + ", same point", arm.RecallSamePoint, document.Number(math.NaN()), arm.SamePointInterval})
		}
		places = append(places, bar{name + ", same place", arm.RecallAddressed, arm.ChanceAddressed, arm.Interval})
	}
	return slices.DeleteFunc(append(points, places...), func(b bar) bool { return !b.recall.Defined() })
}

func plotOf(bars []bar) plot {
	x := func(value float64) int { return plotLeft + int(math.Round(value*plotWidth)) }
	p := plot{Axis: plotTop + plotRow*len(bars) - plotRow/2}
	p.Height = p.Axis + 24
	for i := range 6 {
		p.Ticks = append(p.Ticks, tick{x(float64(i) / 5), fmt.Sprintf("%.1f", float64(i)/5)})
	}
	for i, b := range bars {
		plotted := plottedArm{
			Label: b.label + ": " + b.recall.String(), Y: plotTop + plotRow*i, X: x(float64(b.recall)),
			HasInterval: b.interval != nil, HasTheFloor: b.floor.Defined(),
		}
		if plotted.HasInterval {
			plotted.Low, plotted.High = x(b.interval.Low), x(b.interval.High)
		}
		if plotted.HasTheFloor {
			plotted.Floor = x(float64(b.floor))
		}
		p.Arms = append(p.Arms, plotted)
	}
	return p
}
