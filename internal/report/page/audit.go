package page

import (
	"cmp"
	"math"
	"slices"

	"dokimi/internal/diff"
	"dokimi/internal/git"
	"dokimi/internal/record"
	"dokimi/internal/report/audit"
	"dokimi/internal/threads/overrides"
	"dokimi/internal/threads/verdict/evidence"
)

// Audit is the page on which a maintainer checks the verdicts. folder is where its saved decisions belong.
func Audit(a *audit.Audit, decisions *overrides.Set, folder string) ([]byte, error) {
	d := a.Document()
	v := view{
		Title: d.Title, Lead: d.Lead, Beside: d.Sections,
		Data: data{Page: "audit", Folder: folder, Reported: decisions.Names()},
	}
	for _, thread := range a.DoubtfulFirst() {
		v.Data.Repo = cmp.Or(v.Data.Repo, thread.PR.Repo)
		v.Data.Cards = append(v.Data.Cards, threadCard(&thread, decisions))
	}
	return v.render()
}

func threadCard(thread *record.Thread, decisions *overrides.Set) card {
	const deleted = "a deleted account"
	c := card{
		ID: thread.ID, URL: thread.URL, PR: thread.PR.Number, File: thread.Path, Line: int(thread.Line),
		Outcome: cmp.Or(overrides.OutcomeBefore(thread.Verdict), record.Unknown), Kind: thread.Kind,
		Probability: thread.Probability, LeftOut: string(thread.LeftOut), Queued: thread.Confidence == record.Low,
		Remarks:  []remark{remarkOf(cmp.Or(thread.Reviewer, deleted), thread.Bot, thread.Comment)},
		Evidence: signsOf(thread.Verdict),
	}
	if thread.Anchor != nil {
		c.File, c.Line = thread.Anchor.File, thread.Anchor.Line
	}
	for _, reply := range thread.Replies {
		c.Remarks = append(c.Remarks, remarkOf(cmp.Or(reply.Author, deleted), reply.Bot, reply.Body))
	}
	if thread.Code != nil {
		c.Code = compare(thread.Code)
		c.Code.Commented = commentedLines(thread)
	}
	var shown []overrides.Override
	if thread.IsOverridden() {
		c.Probability = nil
		shown = append(shown, overrides.Override{Outcome: thread.Outcome})
	}
	if thread.KindBy == record.ByOverride {
		c.Kind = ""
		shown = append(shown, overrides.Override{Kind: thread.Kind})
	}
	if thread.Skip == record.SkipDropped {
		shown = append(shown, overrides.Override{Drop: new(true)})
	}
	c.Decisions = decisions.Standing(c.URL, c.ID, shown)
	return c
}

// sign is a piece of evidence, in words.
type sign struct {
	Says   string      `json:"says"`
	Detail string      `json:"detail,omitempty"`
	Commit string      `json:"commit,omitempty"`
	Weight float64     `json:"weight,omitempty"`
	Change *comparison `json:"change,omitempty"`
}

// signsOf puts the judge's reason first, and then what weighed most.
func signsOf(verdict record.Verdict) []sign {
	var signs []sign
	for _, e := range verdict.Evidence {
		if e.Kind == evidence.BaseRate || e.Kind == record.OverrideEvidence {
			continue
		}
		s := sign{Says: evidence.InWords(e.Kind), Detail: e.Detail, Commit: git.ID(e.Commit).Short(), Weight: e.Weight}
		if e.Change != nil {
			s.Change = compare(e.Change)
		}
		signs = append(signs, s)
	}
	slices.SortStableFunc(signs, func(a, b sign) int { return cmp.Compare(math.Abs(b.Weight), math.Abs(a.Weight)) })
	switch judged := verdict.Judge; {
	case judged == nil:
		return signs
	case judged.Error != "":
		return slices.Insert(signs, 0, sign{Says: "The judge failed", Detail: judged.Error})
	default:
		return slices.Insert(signs, 0, sign{Says: "The judge says", Detail: judged.Reason})
	}
}

// comparison is some code before and after a change.
type comparison struct {
	Before  side `json:"before"`
	After   side `json:"after"`
	Partial bool `json:"partial,omitempty"`
	// Commented is the first and the last such line of Before.
	Commented [2]int `json:"commented,omitzero"`
}

type side struct {
	record.Snippet
	// Changed counts from 0 the lines that the other side lacks.
	Changed []int `json:"changed"`
}

func compare(code *record.Excerpt) *comparison {
	return &comparison{
		Before: sideOf(code.Before, code.After, false),
		After:  sideOf(code.After, code.Before, code.Partial), Partial: code.Partial,
	}
}

// sideOf leaves unmarked the lines past the end of another side that is cut short.
func sideOf(own, other record.Snippet, otherIsCut bool) side {
	lines := len(diff.Split(own.Text))
	edits := diff.Compare(diff.NewFile(own.Text), diff.NewFile(other.Text))
	if last := len(edits) - 1; otherIsCut && last >= 0 && edits[last].Old.End > lines {
		edits[last].Old.End = min(edits[last].Old.End, edits[last].Old.Start+edits[last].New.Len())
	}
	s := side{own, []int{}}
	for i := range lines {
		if _, unchanged := edits.Carry(i + 1); !unchanged {
			s.Changed = append(s.Changed, i)
		}
	}
	return s
}

// commentedLines goes by the anchor, but for code from a hunk, which ends at the commented line.
func commentedLines(thread *record.Thread) [2]int {
	if before := thread.Code.Before; thread.Code.Partial {
		last := before.Line + len(diff.Split(before.Text)) - 1
		return [2]int{last - thread.LinesAbove(), last}
	}
	if thread.Anchor == nil {
		return [2]int{}
	}
	return [2]int{cmp.Or(thread.Anchor.StartLine, thread.Anchor.Line), thread.Anchor.Line}
}
