package evidence

import (
	"fmt"
	"math"
	"strings"

	"dokimi/internal/diff"
	"dokimi/internal/history"
	"dokimi/internal/prose"
	"dokimi/internal/prose/words"
)

// observeContent notes whether what changed near the thread is what the comment speaks of, and reports
// whether any of it is.
func (t *Thread) observeContent(at place) (bool, error) {
	s := t.seen
	if s.Blind || at.fate == movedAway && !t.hasMoved() {
		return false, nil
	}
	near := deltaOf(s.Change, t.near())
	if at.answersOther && at.fate != rewritten && !at.changedNear {
		near = delta{} // all of it belongs to another thread
	}
	degree, echoed := near.changedWords().echo(t.terms)
	if first := at.lines; first != nil && first.To.Blob != s.To.Blob {
		firstChange := deltaOf(first.Change, first.Own.Within(first.Range, t.window))
		if firstDegree, firstEchoed := firstChange.changedWords().echo(t.terms); firstDegree > degree {
			degree, echoed = firstDegree, firstEchoed
		}
	}
	bears := t.noteDegree(WordsEchoed, at.aimed(degree), list(echoed))
	// A reply that puts the fix off names what it did in its place.
	inReplies := words.Split(strings.Join(t.Exchange.Code, " "))
	if names := near.shifted(inReplies); len(names) > 0 && t.Exchange.Stance != prose.Deferred {
		bears = true
		t.note(ReplyNamesChanged, list(names))
	}
	if names := near.shifted(t.Request.Names); len(names) > 0 {
		share := math.Sqrt(float64(len(names)) / float64(len(t.Request.Names)))
		bears = t.noteDegree(NamesChanged, at.aimed(share), list(names)) || bears
	}
	quoted, err := t.observeQuotes(at)
	return bears || quoted, err
}

// observeQuotes goes by the code that the comment quotes. What the reviewed
// lines have is most often objected to, and what they lack is asked for.
func (t *Thread) observeQuotes(at place) (bool, error) {
	if len(t.Request.Quotes) == 0 {
		return false, nil
	}
	const telling = 4
	s := t.seen
	block, shown := s.Range.Grow(sameBlock), diff.Range{Start: s.Range.Start - shownAbove, End: s.Range.End}
	added := ""
	if s.Restored {
		var err error
		if added, err = t.addedBelow(); err != nil {
			return false, err
		}
		block = block.Intersect(s.Known)
	}
	for _, d := range t.blockDeltas(at) {
		added += d.added
	}
	added = diff.Squeeze(added)
	reviewed := diff.Squeeze(s.Before.Slice(block).String())
	commented := diff.Squeeze(s.Before.Slice(shown).String())
	merged := diff.Squeeze(s.After.Slice(s.Edits.CarryRange(shown.Grow(0))).String())
	var gone, stays, came, absent []string
	for _, quote := range t.Request.Quotes {
		switch key := strings.TrimSuffix(diff.Squeeze(quote), "()"); {
		case len(key) < telling:
		case strings.Contains(commented, key) && strings.Count(merged, key) < strings.Count(commented, key):
			gone = append(gone, quote)
		case strings.Contains(commented, key):
			stays = append(stays, quote)
		case strings.Contains(reviewed, key):
		case strings.Contains(added, key):
			came = append(came, quote)
		default:
			absent = append(absent, quote)
		}
	}
	anyWent := t.noteDegree(QuoteGone, at.aimed(shareOf(gone, stays)), list(gone))
	if len(gone) == 0 && len(stays) > 0 {
		t.note(QuoteStays, list(stays))
	}
	anyCame := t.noteDegree(NewNamesAdded, shareOf(came, absent), list(came))
	if len(came) == 0 && len(absent) > 0 {
		t.note(NewNamesAbsent, list(absent))
	}
	return anyWent || anyCame, nil
}

// shareOf is the root of the hits' share, since the first hit says the most.
func shareOf(hits, misses []string) float64 {
	return math.Sqrt(float64(len(hits)) / float64(max(len(hits)+len(misses), 1)))
}

// addedBelow is what the pull request adds just below a thread whose commit is
// gone. It may have been there at the review, or not.
func (t *Thread) addedBelow() (string, error) {
	const reach = 15
	s := t.seen
	base, err := t.pr.AtFork(s.To)
	if err != nil {
		return "", readable(err)
	}
	patch, err := t.pr.Diff(base, s.To)
	if err != nil {
		return "", readable(err)
	}
	var added strings.Builder
	first := t.mergedLine() + 1
	for i, line := range s.After.Slice(diff.Range{Start: first, End: first + reach}) {
		if patch.Adds(first + i) {
			added.WriteString(line)
		}
	}
	return added.String(), nil
}

// readable drops an error that only says that one more file cannot be read.
func readable(err error) error {
	if history.IsUnreadable(err) {
		return nil
	}
	return err
}

// observeHunk notes what can be told of a thread whose commit is gone.
func (t *Thread) observeHunk() error {
	if !t.seen.Restored || t.seen.Blind {
		return nil
	}
	t.note(FromHunk, "the reviewed commit is gone")
	growth, known, err := t.pr.Growth(t.seen)
	if known && growth != 0 {
		size := float64(t.seen.HunkSize())
		t.noteDegree(HunkResized, 1/(1+size/40), fmt.Sprintf("%+d lines", growth))
	}
	return readable(err)
}
