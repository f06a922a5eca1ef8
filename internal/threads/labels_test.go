package threads

import (
	"math"
	"testing"
)

func TestKappa(t *testing.T) {
	a := Agreement{BothAddressed: 20, OnlyLabel: 5, OnlyVerdict: 10, Neither: 15}
	if a.Observed() != 0.7 || math.Abs(a.Kappa()-0.4) > 1e-9 || math.Abs(a.Balanced()-0.7) > 1e-9 {
		t.Errorf("agreement %v, kappa %v, balanced %v; want 0.7, 0.4 and 0.7", a.Observed(), a.Kappa(), a.Balanced())
	}
}
