package page

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"slices"

	"dokimi/internal/record"
	"dokimi/internal/report/audit"
	"dokimi/internal/report/document"
	"dokimi/internal/report/replay"
	"dokimi/internal/threads/overrides"
)

// Replay is the page of a replay: its answer, and each comment with the findings on it.
// folder is where its saved decisions belong.
func Replay(r *replay.Replay, threads *audit.Audit, decisions *overrides.Set, folder string) ([]byte, error) {
	answers := &replayData{
		ByPlace: r.Basis == replay.BasisPlace, CountedKinds: r.Kinds,
		findingAt: map[finding]int{}, reviewAt: map[*record.Grade]int{},
	}
	for _, arm := range r.Arms {
		answers.Arms = append(answers.Arms, arm.Name)
	}
	table, sections := r.PageSections()
	v := view{
		Title: "Review replay", Lead: r.Lead(), Plot: r.Arms, Beside: []document.Section{table}, Sections: sections,
		Data: data{Page: "replay", Folder: folder, Reported: decisions.Names(), replayData: answers},
	}
	if len(r.PullRequests) > 0 {
		v.Data.Repo = r.PullRequests[0].Repo
	}
	queue := queueOf(r.Comments)
	others := slices.DeleteFunc(slices.Clone(r.Comments), func(c *replay.Comment) bool { return slices.Contains(queue, c) })
	for i, comment := range slices.Concat(queue, others) {
		c := answers.cardOf(comment, decisions)
		c.Queued = i < len(queue)
		v.Data.Cards = append(v.Data.Cards, c)
	}
	// A dropped thread is in no task any more, but must stay where it can be taken back.
	for _, thread := range threads.DoubtfulFirst() {
		isIt := func(c *replay.Comment) bool { return c.Thread.ID == thread.ID && c.Thread.URL == thread.URL }
		if thread.Skip == record.SkipDropped && !slices.ContainsFunc(r.Comments, isIt) {
			v.Data.Cards = append(v.Data.Cards, threadCard(&thread, decisions))
		}
	}
	return v.render()
}

// queueOf lists the comments that are worth a person's look: those on which the arms differ, and a sample of the rest.
func queueOf(comments []*replay.Comment) []*replay.Comment {
	const sampleSize = 10
	var differing, sample []*replay.Comment
	hasFindings := func(a replay.Answer) bool { return len(a.Grade.Findings) > 0 }
	for _, c := range comments {
		if c.Counts() && c.Differs {
			differing = append(differing, c)
		} else if c.Counts() && slices.ContainsFunc(c.Answers, hasFindings) {
			sample = append(sample, c)
		}
	}
	// A comment keeps its lot from one report to the next, so that a correction does not change the rest of the sample.
	lotOf := func(c *replay.Comment) []byte {
		return new(sha256.Sum256([]byte(c.Thread.ID + "\n" + string(c.Thread.URL))))[:]
	}
	slices.SortStableFunc(sample, func(a, b *replay.Comment) int { return bytes.Compare(lotOf(a), lotOf(b)) })
	return append(differing, sample[:min(len(sample), sampleSize)]...)
}

// replayData is what the script needs to count as the report does. It holds each finding once, and each
// answer's list of them once.
type replayData struct {
	Arms     []string  `json:"arms"`
	Findings []finding `json:"findings"`
	Reviews  []review  `json:"reviews"`
	// ByPlace says that the findings have no text, so that no credit can be decided.
	ByPlace      bool     `json:"byPlace,omitempty"`
	CountedKinds []string `json:"countedKinds,omitempty"`

	findingAt map[finding]int
	reviewAt  map[*record.Grade]int
}

type finding struct {
	overrides.Finding
	Rule       string `json:"rule,omitempty"`
	Suggestion string `json:"suggestion,omitempty"`
}

// review is what one arm found in one task. Findings are places in the replayData.
type review struct {
	Arm      string `json:"arm"`
	Rep      int    `json:"rep"`
	Counts   bool   `json:"counts"`
	Failure  string `json:"failure,omitempty"`
	Findings []int  `json:"findings"`
}

// answer is a review as it concerns one comment. Points are the grader's own, and then its spare ones.
type answer struct {
	Review int     `json:"review"`
	Points []point `json:"points"`
}

type point struct {
	Finding int    `json:"finding"`
	By      string `json:"by"`
	Reason  string `json:"reason,omitempty"`
}

func (d *replayData) cardOf(comment *replay.Comment, decisions *overrides.Set) card {
	thread := comment.Thread
	c := card{
		ID: thread.ID, URL: thread.URL, PR: comment.PR, File: thread.File, Line: thread.Line, Lines: thread.Code,
		Outcome: thread.UndecidedOutcome(), Kind: thread.UndecidedKind(),
		Remarks:   []remark{remarkOf(thread.Reviewer, false, thread.Comment)},
		Decisions: decisions.Standing(thread.URL, thread.ID, d.shownIn(comment)),
	}
	if thread.Reply != "" {
		c.Remarks = append(c.Remarks, remarkOf("the author", false, string(thread.Reply)))
	}
	for _, a := range comment.Answers {
		var points []record.Point
		if !d.ByPlace {
			points = a.Grade.PointsOn(thread.ID)
		} else if a.Credit != nil {
			points = []record.Point{*a.Credit}
		}
		shown := answer{d.placeOfReview(a), []point{}}
		for _, p := range points {
			shown.Points = append(shown.Points, point{d.placeOf(p.Finding), p.By, p.Reason})
		}
		c.Answers = append(c.Answers, shown)
	}
	return c
}

// shownIn lists the decisions that a comment's grades were made with, as far as they show them.
func (d *replayData) shownIn(comment *replay.Comment) []overrides.Override {
	var shown []overrides.Override
	if slices.Contains(comment.Thread.Overridden, overrides.Addressed) {
		shown = append(shown, overrides.Override{Addressed: &comment.Thread.Addressed})
	}
	if slices.Contains(comment.Thread.Overridden, overrides.Kind) {
		shown = append(shown, overrides.Override{Kind: comment.Thread.Kind})
	}
	if comment.Dropped {
		return append(shown, overrides.Override{Drop: new(true)})
	}
	for _, a := range comment.Answers {
		if !d.ByPlace {
			shown = append(shown, wordsBehind(a.Credit, a.Grade.PointsOn(comment.Thread.ID))...)
		}
	}
	return shown
}

// wordsBehind lists the fewest decisions that lead from the grader's points to a credit, or to none.
func wordsBehind(credit *record.Point, points []record.Point) []overrides.Override {
	var words []overrides.Override
	if credit != nil && credit.By == record.ByOverride {
		words = append(words, overrides.Override{Finding: new(nameOf(credit.Finding)), SamePoint: new(true)})
		points = points[:min(len(points), 1)]
	}
	for _, p := range points {
		if credit != nil && nameOf(credit.Finding) == nameOf(p.Finding) {
			break
		}
		words = append(words, overrides.Override{Finding: new(nameOf(p.Finding)), SamePoint: new(false)})
	}
	return words
}

func nameOf(f record.Finding) overrides.Finding {
	return overrides.Finding{File: f.File, Line: f.Line, Message: f.Message}
}

func (d *replayData) placeOfReview(a replay.Answer) int {
	if at, known := d.reviewAt[a.Grade]; known {
		return at
	}
	r := review{
		Arm: a.Name, Rep: a.Grade.Rep, Counts: a.Counts, Findings: []int{},
		Failure: cmp.Or(a.Grade.Failed(), string(a.Grade.Failure), a.Grade.Partial),
	}
	for _, f := range a.Grade.Findings {
		r.Findings = append(r.Findings, d.placeOf(f))
	}
	d.reviewAt[a.Grade], d.Reviews = len(d.Reviews), append(d.Reviews, r)
	return len(d.Reviews) - 1
}

func (d *replayData) placeOf(f record.Finding) int {
	shown := finding{nameOf(f), f.Rule, *cmp.Or(f.Suggestion, new(""))}
	if _, known := d.findingAt[shown]; !known {
		d.findingAt[shown], d.Findings = len(d.Findings), append(d.Findings, shown)
	}
	return d.findingAt[shown]
}
