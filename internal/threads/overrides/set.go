package overrides

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"sync/atomic"
	"time"

	"dokimi/internal/prose/text"
	"dokimi/internal/record"
	"dokimi/internal/stream"
)

// Set is the decisions of some files. The nil Set has none. It is safe for concurrent use.
type Set struct {
	// Lines are the overrides in the order in which they were decided.
	Lines    []Override
	byThread map[string]*decisions
}

// decisions are those on one thread.
type decisions struct {
	// standing are those that have not been taken back, the latest last.
	standing []*decision
	// undone has the matters on which a decision was taken back, which a stored record may still show.
	undone map[string]bool
	used   atomic.Bool
	graded atomic.Bool
}

// decision is what a line says on one matter.
type decision struct {
	Override
	matter string
	// fitted says that a credit has named a finding.
	fitted atomic.Bool
}

// Read reads some files of overrides, one after the other.
func Read(files ...iter.Seq2[stream.Object, error]) (*Set, error) {
	type dated struct {
		Override
		at time.Time
	}
	var (
		lines  []dated
		latest time.Time
	)
	for _, file := range files {
		latest = time.Time{}
		for object, err := range file {
			line, err := decode(object, err)
			if err != nil {
				return nil, err
			}
			// A line with no time comes after the lines above it in its file.
			at, untimed := time.Parse(time.RFC3339, line.At)
			if untimed != nil {
				at = latest
			} else if at.After(latest) {
				latest = at
			}
			lines = append(lines, dated{line, at})
		}
	}
	slices.SortStableFunc(lines, func(a, b dated) int { return a.at.Compare(b.at) })
	set := &Set{byThread: map[string]*decisions{}}
	for _, line := range lines {
		set.add(line.Override)
	}
	return set, nil
}

func decode(object stream.Object, err error) (Override, error) {
	var line Override
	if err == nil {
		err = object.Decode(&line)
	}
	if err != nil {
		return line, err
	}
	if misspelled := stream.MisspelledKeys[Override](stream.ParseFields(object.JSON)); len(misspelled) > 0 {
		return line, object.Errorf("%s", misspelled[0])
	}
	return line, nil
}

func (s *Set) add(line Override) {
	s.Lines = append(s.Lines, line)
	key := cmp.Or(line.URL, line.ID)
	if s.byThread[key] == nil {
		s.byThread[key] = &decisions{undone: map[string]bool{}}
	}
	d := s.byThread[key]
	if line.Undo != "" {
		d.undone[line.Undo] = true
		d.standing = slices.DeleteFunc(d.standing, line.takesBack)
	}
	if line.Drop != nil && !*line.Drop {
		d.undone[Drop] = true
	}
	for _, matter := range line.matters() {
		d.standing = append(d.standing, &decision{Override: line, matter: matter})
	}
}

// takesBack reports whether an undo means an earlier decision. One that a page made spares the other page's.
func (o Override) takesBack(earlier *decision) bool {
	if earlier.matter != o.Undo || !earlier.isOwnTo(o.Page) {
		return false
	}
	return o.Undo != Credit || *earlier.Finding == *o.Finding
}

func (d *decision) isOwnTo(page string) bool { return page == "" || d.Page == "" || d.Page == page }

// last returns the decision that stands on a matter, which is empty if there is none.
func (d *decisions) last(matter string) Override {
	for _, decided := range slices.Backward(d.standing) {
		if decided.matter == matter {
			return decided.Override
		}
	}
	return Override{}
}

// Undos returns the lines with which a page takes back its decisions on a thread.
// shown names the matters that the thread's record shows as decided, perhaps in a file that the set lacks.
func (s *Set) Undos(url record.Optional, id, page string, shown []string) []Override {
	d := s.on(url, id)
	var undos []Override
	for _, decided := range d.standing {
		undo := Override{Undo: decided.matter}
		if decided.matter == Credit {
			undo.Finding = decided.Finding
		}
		if decided.isOwnTo(page) {
			undos = append(undos, undo)
		}
	}
	for _, matter := range shown {
		if matter != Credit && d.last(matter) == (Override{}) {
			undos = append(undos, Override{Undo: matter})
		}
	}
	return undos
}

// Has reports whether any decision stands on a thread.
func (s *Set) Has(url record.Optional, id string) bool { return len(s.on(url, id).standing) > 0 }

// on returns the decisions on a thread, which are empty if there are none.
func (s *Set) on(url record.Optional, id string) *decisions {
	if s != nil {
		if d := cmp.Or(s.byThread[string(url)], s.byThread[id]); d != nil {
			d.used.Store(true)
			return d
		}
	}
	return &decisions{}
}

// Unused lists the threads that overrides name and that have not come by.
func (s *Set) Unused() []string {
	var unused []string
	if s == nil {
		return nil
	}
	for key, d := range s.byThread {
		// An earlier stage has taken a dropped thread out.
		if !d.used.Load() && len(d.standing) > 0 && !d.last(Drop).drops() {
			unused = append(unused, key)
		}
	}
	slices.Sort(unused)
	return unused
}

// Idle describes the credits on graded threads that fit no finding, or is empty.
func (s *Set) Idle() string {
	var idle []string
	if s == nil {
		return ""
	}
	for key, d := range s.byThread {
		for _, decided := range d.standing {
			if decided.matter == Credit && d.graded.Load() && !decided.fitted.Load() {
				idle = append(idle, key)
			}
		}
	}
	if len(idle) == 0 {
		return ""
	}
	return fmt.Sprintf("no finding fits %s, such as one on %s",
		text.Count(len(idle), "credit override"), slices.Min(idle))
}
