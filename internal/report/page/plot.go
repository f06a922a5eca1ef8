package page

import (
	"dokimi/internal/report/document"
	"dokimi/internal/report/replay"
)

// bar is an arm's share of the addressed comments. Its numbers are percentages of the plot's width.
type bar struct {
	Name, Share string
	Length      int
	// The interval starts at Low. Width is 0 where there is none, and Floor where it is not known.
	Low, Width, Floor int
}

func barsOf(r *replay.Replay) []bar {
	percent := func(share document.Number) int { return int(100*share.OrZero() + 0.5) }
	var bars []bar
	for _, arm := range r.Arms {
		if !arm.Share.Defined() {
			continue
		}
		b := bar{Name: arm.Name, Share: arm.Share.Percent(), Length: percent(arm.Share), Floor: percent(arm.Floor)}
		if interval := arm.ShareInterval; interval != nil {
			b.Low = percent(document.Number(interval.Low))
			b.Width = percent(document.Number(interval.High)) - b.Low
		}
		bars = append(bars, b)
	}
	return bars
}
