package page

import (
	"math"
	"reflect"
	"slices"
	"strings"

	"dokimi/internal/prose/text"
	"dokimi/internal/record"
	"dokimi/internal/report/replay"
	"dokimi/internal/threads/overrides"
)

type replayCard struct {
	Card card
	*replay.Comment
	Choices []choice
}

// choice is what one answer offers for a comment: the finding that is credited, or else the
// nearest, and then some others.
type choice struct {
	Arm     string
	Rep     int
	Failure record.Optional
	Offers  []offer
}

type offer struct {
	record.Finding
	Credit *record.Point
}

// Replay is the page of a replay: its figures, and each comment with the findings on it.
func Replay(r *replay.Replay, decisions *overrides.Set) ([]byte, error) {
	var cards []replayCard
	filters := text.Tally{}
	for i, comment := range r.Comments {
		thread := comment.Thread
		c := card{
			URL: string(thread.URL), ID: thread.ID, Kind: thread.Kind, Dropped: comment.Dropped, Lazy: i >= eagerCards,
			Decided: strings.Join(thread.Overridden, " "), Tags: addTags(filters, tagsOf(comment, len(r.Arms))),
		}
		if thread.Addressed {
			c.Outcome = record.Fixed
		}
		cards = append(cards, replayCard{c, comment, choicesOf(comment)})
	}
	var repo record.Optional
	if len(r.PullRequests) > 0 {
		repo = r.PullRequests[0].Repo
	}
	f, err := newFrame(r.Summary(), repo, decisions)
	if err != nil {
		return nil, err
	}
	return render("replay.html", struct {
		frame
		Plot    plot
		Filters text.Tally
		Cards   []replayCard
	}{f, plotOf(barsOf(r)), filters, cards})
}

func tagsOf(comment *replay.Comment, arms int) []string {
	switch caught := len(comment.CaughtBy()); {
	case !comment.Counts():
		return []string{"not counted"}
	case caught == 0:
		return []string{"missed"}
	case caught < arms:
		return []string{"caught", "arms differ"}
	}
	return []string{"caught"}
}

func choicesOf(comment *replay.Comment) []choice {
	const maxOffers = 15
	thread := comment.Thread
	distance := func(f record.Finding) int {
		if f.File != thread.File {
			return math.MaxInt32
		}
		return max(int(f.Line)-thread.Line, thread.Line-int(f.Line))
	}
	var choices []choice
	for _, answer := range comment.Answers {
		c := choice{Arm: answer.Grade.Arm, Rep: answer.Grade.Rep, Failure: answer.Grade.Failure}
		if answer.Credit != nil {
			c.Offers = append(c.Offers, offer{answer.Credit.Finding, answer.Credit})
		}
		nearest := slices.SortedStableFunc(slices.Values(answer.Grade.Findings), func(a, b record.Finding) int { return distance(a) - distance(b) })
		for _, finding := range nearest[:min(len(nearest), maxOffers)] {
			if answer.Credit == nil || !reflect.DeepEqual(finding, answer.Credit.Finding) {
				c.Offers = append(c.Offers, offer{Finding: finding})
			}
		}
		choices = append(choices, c)
	}
	return choices
}
