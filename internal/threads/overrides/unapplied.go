package overrides

import (
	"cmp"
	"fmt"
	"slices"

	"dokimi/internal/prose/text"
)

// Each of these describes the overrides that have had no effect for one reason, or is empty.

// Unused is of the threads that have not come by.
func (s *Set) Unused() string {
	return s.describe("the overrides name %s that the input lacks, such as %s", func(d *Decision) bool {
		// An earlier stage has taken a dropped thread out, and runs no task in which none is addressed.
		all := s.byThread[d.thread()]
		isUnaddressed := func(other *Decision) bool { return other.stands() && other.Addressed != nil && !*other.Addressed }
		isLeftOut := all.last(Drop).drops() || !s.sawThreads.Load() && slices.ContainsFunc(all, isUnaddressed)
		return d.stands() && !d.used.Load() && !isLeftOut
	})
}

// Idle is of the credits on graded threads that fit no finding.
func (s *Set) Idle() string {
	return s.describe("no finding fits a credit override on %s, such as %s", func(d *Decision) bool {
		return d.stands() && d.Matter == Credit && d.graded.Load() && !d.fitted.Load()
	})
}

// Stale is of the undos that came after the grades were made, and that they cannot follow.
func (s *Set) Stale() string {
	const format = "the grades do not follow an undo on %s, such as %s; make the tasks and grade again, with the overrides"
	return s.describe(format, func(d *Decision) bool {
		if s.byThread[d.thread()].last(d.Matter).drops() {
			return false
		}
		// A dropped thread is in no task, so grades alone show no trace of it.
		isAbsent := d.Matter == Drop && !d.used.Load() && !s.sawThreads.Load()
		return isAbsent || d.stale.Load()
	})
}

func (s *Set) describe(format string, holds func(*Decision) bool) string {
	var threads []string
	for _, d := range cmp.Or(s, &Set{}).all {
		if holds(d) {
			threads = append(threads, d.thread())
		}
	}
	if len(threads) == 0 {
		return ""
	}
	slices.Sort(threads)
	return fmt.Sprintf(format, text.Count(len(slices.Compact(threads)), "thread"), threads[0])
}

// markStale notes that a stored record cannot do without its decision on a matter.
func (ds decisions) markStale(matter string) {
	for _, d := range ds {
		if d.Matter == matter {
			d.stale.Store(true)
		}
	}
}
