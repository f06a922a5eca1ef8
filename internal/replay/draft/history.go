package draft

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"dokimi/internal/guidance"
	"dokimi/internal/record"
)

// History gathers verdicts and grades. With any grade, rules are drafted only from the comments that were missed.
type History struct {
	// Arm, if set, is the only one whose grades count.
	Arm string

	entries []*entry
	byKey   map[commentKey]*entry
	// merged has each pull request, with the time of its merge where that is known.
	merged map[record.PRKey]record.Optional
	graded bool
}

type commentKey struct {
	pr record.PRKey
	id string
}

type entry struct {
	Comment
	addressed, declined bool
	// answered says that a reviewer had its chance at it, and caught that one took it.
	answered, caught bool
}

func (h *History) entryOf(c Comment, mergedAt record.Optional) (e *entry, isNew bool) {
	if h.byKey == nil {
		h.byKey, h.merged = map[commentKey]*entry{}, map[record.PRKey]record.Optional{}
	}
	h.merged[c.Key()] = cmp.Or(h.merged[c.Key()], mergedAt)
	key := commentKey{c.Key(), c.ID}
	if h.byKey[key] != nil {
		return h.byKey[key], false
	}
	h.byKey[key] = &entry{Comment: c}
	h.entries = append(h.entries, h.byKey[key])
	return h.byKey[key], true
}

// AddThread takes a thread that has its verdict.
func (h *History) AddThread(thread *record.Thread) {
	if thread.Skip != "" {
		return
	}
	c := FromThread(thread)
	e, _ := h.entryOf(c, thread.PR.MergedAt)
	e.Comment, e.addressed, e.declined = c, thread.IsAddressed(), thread.Outcome == record.Declined
}

// AddGrade takes a grade. One of a failed answer shows no miss.
func (h *History) AddGrade(grade *record.Grade) {
	if grade.Trial != nil || h.Arm != "" && grade.Arm != h.Arm {
		return
	}
	h.graded = true
	for _, thread := range grade.Gold {
		e, isNew := h.entryOf(FromGold(thread, grade.PR()), cmp.Or(grade.Source, &record.Source{}).MergedAt)
		if isNew {
			e.addressed, e.declined = thread.Addressed, thread.Outcome == record.Declined
		}
		e.answered = e.answered || grade.IsWhole()
		e.caught = e.caught || slices.ContainsFunc(grade.Points, func(p record.Point) bool {
			return p.Thread == thread.ID
		})
	}
}

// IsGraded reports whether any grade counts.
func (h *History) IsGraded() bool { return h.graded }

// PullRequests counts them.
func (h *History) PullRequests() int { return len(h.merged) }

// Material returns what to draft from, and its pull requests, which are all but the latest few.
func (h *History) Material(heldOut int) (Material, []guidance.SourcePR, error) {
	prs := slices.SortedFunc(maps.Keys(h.merged), func(a, b record.PRKey) int {
		return cmp.Or(cmp.Compare(h.merged[a], h.merged[b]), a.Number-b.Number, cmp.Compare(a.Repo, b.Repo))
	})
	if heldOut > 0 && heldOut >= len(prs) {
		return Material{}, nil, errors.New("no pull request is left to draft from")
	}
	sources, isSource := []guidance.SourcePR{}, map[record.PRKey]bool{}
	for _, pr := range prs[:len(prs)-heldOut] {
		sources, isSource[pr] = append(sources, guidance.SourcePR(pr)), true
	}
	var m Material
	for _, e := range h.entries {
		switch missed := e.answered && !e.caught; {
		case !isSource[e.Key()]:
		case e.addressed && (missed || !h.graded):
			m.Addressed = append(m.Addressed, e.Comment)
		case e.declined:
			m.Declined = append(m.Declined, e.Comment)
		}
	}
	return m, sources, nil
}
