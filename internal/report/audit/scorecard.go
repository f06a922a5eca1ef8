package audit

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"

	"dokimi/internal/marker"
	"dokimi/internal/record"
	"dokimi/internal/replay/stats"
	"dokimi/internal/report/document"
	"dokimi/internal/threads"
)

// What a scorecard can be by.
const (
	ByReviewer = "reviewer"
	ByRule     = "rule"
	ByFolder   = "folder"
	ByKind     = "kind"
)

// Scorecard is the share addressed of each reviewer, rule, folder or kind.
type Scorecard struct {
	By string `json:"by"`
	// Rows is filled in by Finish.
	Rows []Score `json:"rows"`

	// counts has, for each name, the counts in each pull request.
	counts map[string]map[record.PRKey]count
}

// Score is one row. Threads counts only those that have a verdict.
type Score struct {
	Name      string          `json:"name"`
	Threads   int             `json:"threads"`
	Addressed int             `json:"addressed"`
	Share     document.Number `json:"share"`
	Interval  *stats.Interval `json:"interval"`
}

type count struct{ threads, addressed int }

func newScorecard(by string) *Scorecard {
	return &Scorecard{By: by, Rows: []Score{}, counts: map[string]map[record.PRKey]count{}}
}

func (s *Scorecard) nameOf(thread *record.Thread) string {
	switch s.By {
	case ByReviewer:
		// Tools that share an account are told apart by their names.
		if mark, _, _ := marker.Parse(thread.Comment); mark.Name != "" {
			return string(thread.Reviewer) + " (" + mark.Name + ")"
		}
		return cmp.Or(string(thread.Reviewer), "a deleted account")
	case ByRule:
		mark, _, _ := marker.Parse(thread.Comment)
		return cmp.Or(thread.Rule, mark.Rule, "no rule")
	case ByKind:
		return cmp.Or(thread.Kind, record.UnknownKind)
	}
	mined := thread.Mined
	threads.Unpin(&mined)
	return path.Dir(mined.Path)
}

func (s *Scorecard) add(thread *record.Thread) {
	if thread.Addressed == nil {
		return
	}
	name := s.nameOf(thread)
	if s.counts[name] == nil {
		s.counts[name] = map[record.PRKey]count{}
	}
	c := s.counts[name][thread.PR.Key()]
	c.threads++
	if thread.IsAddressed() {
		c.addressed++
	}
	s.counts[name][thread.PR.Key()] = c
}

// Finish works out what needs all the threads.
func (a *Audit) Finish() {
	s := a.Scorecard
	if s == nil {
		return
	}
	for name, byPR := range s.counts {
		s.Rows = append(s.Rows, scoreOf(name, slices.Collect(maps.Values(byPR))))
	}
	slices.SortFunc(s.Rows, func(a, b Score) int { return cmp.Or(b.Threads-a.Threads, cmp.Compare(a.Name, b.Name)) })
}

func scoreOf(name string, counts []count) Score {
	// Sums of floats depend on their order.
	slices.SortFunc(counts, func(a, b count) int { return cmp.Or(a.threads-b.threads, a.addressed-b.addressed) })
	score := Score{Name: name}
	var hits, totals []float64
	for _, c := range counts {
		score.Threads, score.Addressed = score.Threads+c.threads, score.Addressed+c.addressed
		hits, totals = append(hits, float64(c.addressed)), append(totals, float64(c.threads))
	}
	score.Share = document.Number(score.Addressed) / document.Number(score.Threads)
	// A few pull requests say too little of how their threads go together.
	const fewestToCluster = 5
	if len(counts) >= fewestToCluster {
		score.Interval = stats.Share(hits, totals)
	} else {
		score.Interval = stats.Wilson(score.Addressed, score.Threads)
	}
	return score
}

func (s *Scorecard) section() document.Section {
	section := document.Section{
		Heading: "Addressed, by " + s.By, Columns: []string{s.By, "threads", "addressed", "share", "95% interval"},
	}
	for _, row := range s.Rows {
		threads, addressed := strconv.Itoa(row.Threads), strconv.Itoa(row.Addressed)
		section.Add(row.Name, threads, addressed, row.Share.Percent(), document.Percents(row.Interval))
	}
	section.Note("The interval allows for the number of threads, and not for wrong verdicts.")
	return section
}
