// Package verdict decides whether a pull request, as merged, holds a change
// made in response to each of its threads.
package verdict

import (
	"dokimi/internal/diff"
	"dokimi/internal/git"
	"dokimi/internal/history"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
	"dokimi/internal/threads/overrides"
)

// The rules.
const (
	RuleEvidence = "evidence"
	RuleWindow   = "window"
)

// Options choose the rule.
type Options struct {
	Rule string
	// Window is how many lines away a change is still near.
	Window int
	// Judged asks for questions on the doubtful verdicts, and ProposeKinds on the threads with no kind.
	Judged, ProposeKinds bool
	Overrides            *overrides.Set
}

// Decide gives a verdict on each thread of one pull request. Trouble with a
// thread becomes its evidence.
func Decide(repo *git.Repo, threads []record.Thread, options Options) []record.Verdict {
	verdicts := make([]record.Verdict, len(threads))
	var wanted []int
	for i, thread := range threads {
		if thread.Skip == "" {
			wanted = append(wanted, i)
		} else {
			verdicts[i] = unknown(kindSkipped, string(thread.Skip))
		}
	}
	if len(wanted) == 0 {
		return verdicts
	}
	pr, err := history.LoadThreads(repo, threads)
	decide := func(i int) (record.Verdict, error) { return byWindow(pr, &threads[i], options.Window) }
	if err != nil {
		decide = func(int) (record.Verdict, error) { return record.Verdict{}, err }
	} else if options.Rule == RuleEvidence {
		decide = byEvidence(pr, threads, options.Window)
	}
	for _, i := range wanted {
		var failure error
		verdicts[i], failure = decide(i)
		if failure != nil {
			verdicts[i] = unknown(kindUnreadable, failure.Error())
		}
	}
	return verdicts
}

func unknown(kind, detail string) record.Verdict {
	return record.NewVerdict(record.Unknown, record.Low, record.Evidence{Kind: kind, Detail: detail})
}

// excerpt is the code around a thread before and after.
func excerpt(s *history.ThreadChange) *record.Excerpt {
	const margin, maxLines, maxBytes = 5, 40, 4000
	snippet := func(file string, content *diff.File, r diff.Range) record.Snippet {
		r.Start = max(r.Start, r.End-maxLines)
		return record.Snippet{File: file, Line: r.Start, Text: text.Cut(content.Slice(r).String(), maxBytes)}
	}
	before := s.Range.Grow(margin).Intersect(s.Before.All())
	after := s.Edits.CarryRange(before)
	if after.Len() > maxLines {
		place, _ := s.Edits.Carry(s.Range.Last())
		after = after.Intersect(diff.Span(0, place).Grow(maxLines/2 - 1))
	}
	if s.Restored { // what followed the commented line is not known
		before.End = s.Range.End
	}
	return &record.Excerpt{Before: snippet(s.From.Path, s.Before, before), After: snippet(s.To.Path, s.After, after), Partial: s.Restored}
}
