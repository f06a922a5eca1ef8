package parallel

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"testing"
)

func TestOutputBeforeAFailureDoesNotDependOnJobs(t *testing.T) {
	inputs := make([]int, 1000)
	for i := range inputs {
		inputs[i] = i
	}
	failure := errors.New("failure")
	work := func(_ context.Context, n int) (int, error) {
		for range n % 7 {
			runtime.Gosched()
		}
		if n >= 700 {
			return 0, failure
		}
		return n, nil
	}
	for _, jobs := range []int{1, 8} {
		var got []int
		err := Map(t.Context(), jobs, Results(t.Context(), jobs, Each(inputs), work), work, func(n int) error {
			got = append(got, n)
			return nil
		})
		if !errors.Is(err, failure) || !slices.Equal(got, inputs[:700]) {
			t.Errorf("with %d jobs: %d results and %v", jobs, len(got), err)
		}
	}
}
