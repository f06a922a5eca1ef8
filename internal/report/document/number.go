package document

import (
	"fmt"
	"math"
	"strings"

	"dokimi/internal/replay/stats"
)

// Number is null in JSON where it is not defined.
type Number float64

// Defined is false of NaN and the infinities.
func (n Number) Defined() bool { return !math.IsNaN(float64(n)) && !math.IsInf(float64(n), 0) }

// MarshalJSON implements json.Marshaler.
func (n Number) MarshalJSON() ([]byte, error) {
	if !n.Defined() {
		return []byte("null"), nil
	}
	return fmt.Appendf(nil, "%g", math.Round(float64(n)*1e6)/1e6), nil
}

// Show prints the number with a verb of fmt, or "n/a".
func (n Number) Show(verb string) string {
	if !n.Defined() {
		return "n/a"
	}
	return fmt.Sprintf(verb, float64(n))
}

func (n Number) String() string { return n.Show("%.3f") }

// Percent shows a share.
func (n Number) Percent() string { return (100 * n).Show("%.1f%%") }

// Count shows a mean of whole numbers, with a decimal only if it has one.
func (n Number) Count() string { return strings.TrimSuffix(n.Show("%.1f"), ".0") }

// Span shows an interval, or "n/a".
func Span(interval *stats.Interval, verb string) string {
	if interval == nil {
		return "n/a"
	}
	return fmt.Sprintf(verb+" to "+verb, interval.Low, interval.High)
}
