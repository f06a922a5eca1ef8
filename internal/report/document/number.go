package document

import (
	"fmt"
	"math"
	"strings"

	"dokimi/internal/sys/stats"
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

// OrZero is 0 where the number is not defined.
func (n Number) OrZero() Number {
	if !n.Defined() {
		return 0
	}
	return n
}

// Percent shows a share.
func (n Number) Percent() string { return (100 * n).Show("%.0f%%") }

// Count shows a mean of whole numbers, with a decimal only if it has one.
func (n Number) Count() string { return strings.TrimSuffix(n.Show("%.1f"), ".0") }

// Percents shows an interval of shares, or nothing for nil.
func Percents(interval *stats.Interval) string {
	if interval == nil {
		return ""
	}
	return fmt.Sprintf("%.0f%% to %.0f%%", 100*interval.Low, 100*interval.High)
}
