package audit

import (
	"cmp"
	"path"
	"slices"

	"dokimi/internal/marker"
	"dokimi/internal/record"
	"dokimi/internal/report/document"
	"dokimi/internal/sys/stats"
	"dokimi/internal/threads"
)

// What a scorecard can be by.
const (
	ByReviewer = "reviewer"
	ByRule     = "rule"
	BySeverity = "severity"
	ByFolder   = "folder"
	ByKind     = "kind"
)

// The rows of the comments that name none.
const (
	noRule     = "no rule"
	noSeverity = "no severity"
)

// Scorecard is the share addressed of each reviewer, rule, severity, folder or kind.
type Scorecard struct {
	By string `json:"by"`
	// Conclusion and Rows are filled in last.
	Conclusion string  `json:"conclusion"`
	Rows       []Score `json:"rows"`

	entries    []entry
	complaints complaints
}

// Score is one row. It counts only the threads that have a verdict.
type Score struct {
	Name string `json:"name"`
	// Bot is whose rule or severity it is.
	Bot          string `json:"bot,omitempty"`
	PullRequests int    `json:"pull_requests"`
	Threads      int    `json:"threads"`
	Addressed    int    `json:"addressed"`
	// Doubtful counts the verdicts of low confidence.
	Doubtful int             `json:"doubtful"`
	Share    document.Number `json:"share"`
	// Interval is null for too few pull requests.
	Interval *stats.Interval `json:"interval"`
	// Advice is "keep", "turn off" or "too little to tell", where there is something that could be turned off.
	Advice string `json:"advice,omitempty"`
}

// row identifies a Score.
type row struct{ bot, name string }

// entry is what a scorecard keeps of a thread.
type entry struct {
	row
	// complaint names the row instead, if it turns out to be repeated.
	complaint          *complaint
	pr                 record.PRKey
	isBots, isDoubtful bool
	// addressed is 1 or 0. So is likelihood, but for a doubtful verdict.
	addressed, likelihood float64
}

func (s *Scorecard) add(thread *record.Thread) {
	if thread.Addressed == nil {
		return
	}
	mark, comment, isMarked := marker.Parse(thread.Comment)
	e := entry{pr: thread.PR.Key(), isBots: thread.Bot || isMarked, isDoubtful: thread.Confidence == record.Low}
	if thread.IsAddressed() {
		e.addressed, e.likelihood = 1, 1
	}
	if e.isDoubtful && thread.Probability != nil {
		e.likelihood = *thread.Probability
	}
	reviewer := cmp.Or(string(thread.Reviewer), "a deleted account")
	if mark.Name != "" { // tools that share an account are told apart by their names
		reviewer += " (" + mark.Name + ")"
	}
	switch s.By {
	case ByReviewer:
		e.name = reviewer
	case ByRule:
		e.name = cmp.Or(thread.Rule, mark.Rule, noRule)
	case BySeverity:
		e.name = cmp.Or(mark.Severity, severityOf(comment), noSeverity)
	case ByKind:
		e.name = cmp.Or(thread.Kind, record.UnknownKind)
	default:
		mined := thread.Mined
		threads.Unpin(&mined)
		e.name = path.Dir(mined.Path)
	}
	if e.isBots && (s.By == ByRule || s.By == BySeverity) {
		e.bot = reviewer
	}
	if e.isBots && s.By == ByRule && e.name == noRule {
		e.complaint = s.complaints.count(reviewer, comment)
	}
	s.entries = append(s.entries, e)
}

func (s *Scorecard) finish() {
	rows := map[row][]entry{}
	for _, e := range s.entries {
		if e.complaint.isRepeated() {
			e.name = e.complaint.headline
		}
		rows[e.row] = append(rows[e.row], e)
	}
	for _, entries := range rows {
		s.Rows = append(s.Rows, scoreOf(entries))
	}
	slices.SortFunc(s.Rows, func(a, b Score) int {
		return cmp.Or(b.Threads-a.Threads, cmp.Compare(a.Name, b.Name), cmp.Compare(a.Bot, b.Bot))
	})
	s.Conclusion = s.conclude()
}

func scoreOf(entries []entry) Score {
	score := Score{Name: entries[0].name, Bot: entries[0].bot, Threads: len(entries)}
	var byPR, expected stats.Sums[record.PRKey]
	onlyBots := true
	for _, e := range entries {
		byPR.Add(e.pr, e.addressed, 1)
		score.Addressed += int(e.addressed)
		if e.isDoubtful {
			score.Doubtful++
		}
		expected.Add(e.pr, e.likelihood, 1)
		onlyBots = onlyBots && e.isBots
	}
	score.PullRequests = len(byPR.Values)
	score.Share = document.Number(score.Addressed) / document.Number(score.Threads)
	if score.PullRequests >= fewestPRs {
		score.Interval = stats.Share(byPR.Values, byPR.Totals)
	}
	if onlyBots && score.Name != noRule && score.Name != noSeverity {
		score.Advice = advise(score.Interval, stats.Share(expected.Values, expected.Totals))
	}
	return score
}
