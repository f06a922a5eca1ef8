package overrides

import (
	"cmp"
	"iter"
	"slices"
	"sync/atomic"
	"time"

	"dokimi/internal/record"
	"dokimi/internal/stream"
)

// Set is the decisions of some files. The nil Set has none. It is safe for concurrent use.
type Set struct {
	// all and byThread have the latest last.
	all        decisions
	byThread   map[string]decisions
	sawThreads atomic.Bool
}

// Decision is what a line says on one matter. Its At is the time at which it counts.
type Decision struct {
	Override
	Matter string `json:"matter"`

	at        time.Time
	position  int
	takenBack bool
	// used and graded say that its thread has come by, and fitted that it has named a finding.
	used, graded, fitted atomic.Bool
	// stale says that a stored record cannot follow it.
	stale atomic.Bool
}

// Read reads some files of overrides, one after the other.
func Read(files ...iter.Seq2[stream.Object, error]) (*Set, error) {
	set := &Set{byThread: map[string]decisions{}}
	for _, file := range files {
		var latest time.Time
		for object, err := range file {
			var line Override
			if err != nil {
				return nil, err
			}
			if err := object.Decode(&line); err != nil {
				return nil, err
			}
			if misspelled := stream.MisspelledKeys[Override](stream.ParseFields(object.JSON)); len(misspelled) > 0 {
				return nil, object.Errorf("%s", misspelled[0])
			}
			at, untimed := time.Parse(time.RFC3339, line.At)
			if untimed != nil { // it comes after the lines above it in its file
				at = latest
			} else if at.After(latest) {
				latest = at
			}
			set.add(line, at)
		}
	}
	slices.SortStableFunc(set.all, func(a, b *Decision) int { return a.at.Compare(b.at) })
	for i, d := range set.all {
		d.position = i
		set.byThread[d.thread()] = append(set.byThread[d.thread()], d)
	}
	for _, d := range set.all {
		d.takenBack = slices.ContainsFunc(set.byThread[d.thread()], d.isTakenBackBy)
	}
	return set, nil
}

// add splits a line into its undo and what it decides.
func (s *Set) add(line Override, at time.Time) {
	line.Name, line.At = cmp.Or(line.Name, line.digest()), at.Format(time.RFC3339Nano)
	if line.Undo != "" {
		s.all = append(s.all, &Decision{Override: line, Matter: line.Undo, at: at})
		line.Undo = ""
	}
	for _, matter := range line.matters() {
		s.all = append(s.all, &Decision{Override: line, Matter: matter, at: at})
	}
}

// isTakenBackBy ignores the times of an undo that names its decision, since two people's clocks may differ.
func (d *Decision) isTakenBackBy(undo *Decision) bool {
	switch {
	case undo.Undo != d.Matter:
		return false
	case undo.Of != "":
		return undo.Of == d.Name
	case undo.position < d.position:
		return false
	case undo.Page != "" && d.Page != "" && undo.Page != d.Page:
		return false
	}
	return d.Matter != Credit || d.Finding != nil && *d.Finding == *undo.Finding
}

func (d *Decision) stands() bool { return d.Undo == "" && !d.takenBack }

type decisions []*Decision

// on returns the decisions on a thread, whether they name it by its URL or by its id.
func (s *Set) on(url record.Optional, id string) decisions {
	if s == nil {
		return nil
	}
	found := slices.Concat(s.byThread[string(url)], s.byThread[id])
	slices.SortFunc(found, func(a, b *Decision) int { return a.position - b.position })
	for _, d := range found {
		d.used.Store(true)
	}
	return found
}

// mention reports whether any is on a matter. They then replace what a stored record shows as decided.
func (ds decisions) mention(matter string) bool {
	return slices.ContainsFunc(ds, func(d *Decision) bool { return d.Matter == matter })
}

// last returns the decision that stands on a matter, which is empty if there is none.
func (ds decisions) last(matter string) Override {
	for _, d := range slices.Backward(ds) {
		if d.Matter == matter && d.stands() {
			return d.Override
		}
	}
	return Override{}
}

// Standing returns the decisions in force on a thread, the latest last. Those that its record has
// shown count where the set lacks their file. They have no name, so no undo can mean them.
func (s *Set) Standing(url record.Optional, id string, shown []Override) []*Decision {
	known := s.on(url, id)
	var standing []*Decision
	for _, line := range shown {
		for _, matter := range slices.DeleteFunc(line.matters(), known.mention) {
			standing = append(standing, &Decision{Override: line, Matter: matter})
		}
	}
	return append(standing, slices.DeleteFunc(known, func(d *Decision) bool { return !d.stands() })...)
}

// Names lists the names of all lines.
func (s *Set) Names() []string {
	var names []string
	for _, d := range cmp.Or(s, &Set{}).all {
		names = append(names, d.Name)
	}
	return names
}
