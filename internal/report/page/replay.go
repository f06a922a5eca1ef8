package page

import (
	"cmp"
	"fmt"
	"slices"

	"dokimi/internal/record"
	"dokimi/internal/report/audit"
	"dokimi/internal/report/replay"
	"dokimi/internal/threads/overrides"
)

const replayPage = "replay"

// The tags of its cards.
const (
	tagQueue      = "to check"
	tagDiffer     = "arms differ"
	tagCaught     = "caught"
	tagMissed     = "missed"
	tagNotCounted = "not counted"
)

// sampleSize is how many comments the queue has beside those on which the arms differ.
const sampleSize = 10

// Replay is the page of a replay: its answer, and each comment with the findings on it.
// folder is where its saved decisions belong.
func Replay(r *replay.Replay, threads *audit.Audit, decisions *overrides.Set, folder string) ([]byte, error) {
	tables, sections := r.PageSections()
	v := view{
		Title: "Review replay", Lead: r.Lead(), Plot: barsOf(r), Beside: tables, Sections: sections,
		Heading: "Check the credits",
		Hint:    "First come the comments on which the arms differ, since they decide the comparison, and then a sample of the rest.",
		Data: data{
			Page: replayPage, Folder: folder, Filter: tagQueue,
			Filters: []string{tagQueue, tagDiffer, tagCaught, tagMissed, tagNotCounted},
		},
	}
	if len(r.PullRequests) > 0 {
		v.Data.Repo = r.PullRequests[0].Repo
	}
	v.Data.ByPlace = r.Basis == replay.BasisPlace
	differing, sample, others := r.Queue(sampleSize)
	add := func(comments []*replay.Comment, tags ...string) {
		for _, comment := range comments {
			c := replayCard(comment, &v.Data.findingTable)
			c.Tags = append(c.Tags, tags...)
			c.noteDecisions(decisions, replayPage, comment.Thread.Overridden)
			v.Data.Cards = append(v.Data.Cards, c)
		}
	}
	add(differing, tagQueue, tagDiffer)
	add(sample, tagQueue)
	add(others)
	// A dropped thread is in no task any more, but must stay where it can be taken back.
	for _, thread := range threads.DoubtfulFirst() {
		isIt := func(c *replay.Comment) bool { return c.Thread.ID == thread.ID && c.Thread.URL == thread.URL }
		if thread.Skip == record.SkipDropped && !slices.ContainsFunc(r.Comments, isIt) {
			c := threadCard(&thread, decisions, replayPage)
			c.Tags = []string{tagNotCounted}
			v.Data.Cards = append(v.Data.Cards, c)
		}
	}
	return v.render()
}

func replayCard(comment *replay.Comment, table *findingTable) card {
	thread := comment.Thread
	c := card{
		ID: thread.ID, URL: thread.URL, PR: comment.PR, Place: record.Place(thread.File, thread.Line),
		File: thread.File, Line: thread.Line, Lines: thread.Code, Kind: thread.Kind, Dropped: comment.Dropped,
		Remarks: []remark{remarkOf(thread.Reviewer, false, thread.Comment)},
	}
	if thread.Reply != "" {
		c.Remarks = append(c.Remarks, remarkOf("the author", false, string(thread.Reply)))
	}
	if thread.Addressed {
		c.Outcome = record.Fixed
	} else if thread.Outcome != record.Fixed { // the gold may have been edited
		c.Outcome = thread.Outcome
	}
	switch {
	case !comment.Counts():
		c.Tags = []string{tagNotCounted}
	case len(comment.CaughtBy()) == 0:
		c.Tags = []string{tagMissed}
	default:
		c.Tags = []string{tagCaught}
	}
	for _, a := range comment.Answers {
		c.Answers = append(c.Answers, table.answerTo(thread, a))
	}
	return c
}

// findingTable holds each finding once, and each answer's list of them once.
type findingTable struct {
	Findings []finding `json:"findings,omitempty"`
	Reviews  []review  `json:"reviews,omitempty"`
	// ByPlace says that the findings have no text, so that no credit can be decided.
	ByPlace bool `json:"byPlace,omitempty"`

	findingAt map[finding]int
	reviewAt  map[*record.Grade]int
}

type finding struct {
	File       string `json:"file,omitempty"`
	Line       int    `json:"line,omitempty"`
	Rule       string `json:"rule,omitempty"`
	Message    string `json:"message,omitempty"`
	Suggestion string `json:"suggestion,omitempty"`
}

// review is what one arm found in one task.
type review struct {
	Name     string `json:"name"`
	Failure  string `json:"failure,omitempty"`
	Findings []int  `json:"findings"`
}

// answer is a review as it concerns one comment. Its numbers are places in the findingTable.
type answer struct {
	Review int `json:"review"`
	// Credit is the finding that is credited, and Graders the one that was before any person's decision.
	Credit  *int   `json:"credit,omitempty"`
	Graders *int   `json:"graders,omitempty"`
	By      string `json:"by,omitempty"`
	Reason  string `json:"reason,omitempty"`
}

func (t *findingTable) answerTo(thread record.GoldThread, a replay.Answer) answer {
	found := answer{Review: t.placeOfReview(a)}
	if a.Credit != nil {
		found.Credit, found.By, found.Reason = new(t.placeOf(a.Credit.Finding)), a.Credit.By, a.Credit.Reason
	}
	for _, point := range a.Grade.PointsOfGrader() {
		if point.Thread == thread.ID {
			found.Graders = new(t.placeOf(point.Finding))
		}
	}
	return found
}

func (t *findingTable) placeOfReview(a replay.Answer) int {
	if t.reviewAt == nil {
		t.reviewAt, t.findingAt = map[*record.Grade]int{}, map[finding]int{}
	}
	if at, known := t.reviewAt[a.Grade]; known {
		return at
	}
	r := review{
		Name: a.Name, Failure: cmp.Or(a.Grade.Failed(), string(a.Grade.Failure), a.Grade.Partial), Findings: []int{},
	}
	if a.Grade.Rep > 1 {
		r.Name += fmt.Sprintf(", repetition %d", a.Grade.Rep)
	}
	for _, f := range a.Grade.Findings {
		r.Findings = append(r.Findings, t.placeOf(f))
	}
	t.reviewAt[a.Grade], t.Reviews = len(t.Reviews), append(t.Reviews, r)
	return len(t.Reviews) - 1
}

func (t *findingTable) placeOf(f record.Finding) int {
	shown := finding{f.File, int(f.Line), f.Rule, f.Message, *cmp.Or(f.Suggestion, new(""))}
	if _, known := t.findingAt[shown]; !known {
		t.findingAt[shown], t.Findings = len(t.Findings), append(t.Findings, shown)
	}
	return t.findingAt[shown]
}
