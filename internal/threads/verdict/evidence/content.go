package evidence

import (
	"math"
	"slices"
	"strings"

	"dokimi/internal/diff"
	"dokimi/internal/history"
	"dokimi/internal/prose"
	"dokimi/internal/prose/words"
)

// observeContent notes whether what changed at the thread is what the comment speaks of, and reports
// whether any of it is.
func (t *Thread) observeContent(at place) (bool, error) {
	if at.fate == movedAway && !t.hasMoved() {
		return false, nil
	}
	// Later work may have rewritten the fix, so both count: the merge, and the first change.
	inBlock := []delta{deltaOf(t.seen.Change, t.edits)}
	near := []delta{deltaOf(t.seen.Change, t.near())}
	if first := at.answer.lines; first != nil && first.To.Blob != t.seen.To.Blob {
		inBlock = append(inBlock, deltaOf(first.Change, t.substantial(first)))
		near = append(near, deltaOf(first.Change, first.Own.Within(first.Range, t.window)))
	}
	below, err := t.addedBelow()
	inBlock[0].added += below
	bears := t.observeProposal(inBlock)
	bears = t.observeQuotes(inBlock) || bears
	if at.changedNear || at.fate.isChange() {
		bears = t.observeEcho(at, near) || bears
	}
	return bears, err
}

// observeEcho goes by the thread's words and names.
func (t *Thread) observeEcho(at place, near []delta) bool {
	degree, echoed := 0.0, []string(nil)
	for _, d := range near {
		if other, words := d.changedWords().echo(t.terms()); other > degree {
			degree, echoed = other, words
		}
	}
	bears := t.noteDegree(WordsEchoed, at.aimed(degree), list(echoed))
	names := t.Request.Names
	// A reply that puts the fix off names what it did in its place.
	if t.Exchange.Stance != prose.Deferred {
		names = t.allNames()
	}
	return bears || len(near[0].shifted(names)) > 0
}

// allNames are those that the comment and the replies quote.
func (t *Thread) allNames() []string {
	return slices.Concat(t.Request.Names, words.Split(strings.Join(t.Exchange.Code, " ")))
}

// observeQuotes goes by the code that the comment quotes. What the reviewed lines lack is most often asked for.
func (t *Thread) observeQuotes(inBlock []delta) bool {
	if len(t.Request.Quotes) == 0 {
		return false
	}
	const telling = 4
	reviewed := diff.Squeeze(t.reviewed(sameBlock))
	var added strings.Builder
	for _, d := range inBlock {
		added.WriteString(diff.Squeeze(d.added))
	}
	var came []string
	asked := 0
	for _, quote := range t.Request.Quotes {
		key := strings.TrimSuffix(diff.Squeeze(quote), "()")
		if len(key) < telling || strings.Contains(reviewed, key) {
			continue
		}
		asked++
		if strings.Contains(added.String(), key) {
			came = append(came, quote)
		}
	}
	share := float64(len(came)) / float64(max(asked, 1))
	// The first that came says the most.
	return t.noteDegree(NewNamesAdded, math.Sqrt(share), list(came))
}

// reviewed is the commented lines with some around them, as far as they are known.
func (t *Thread) reviewed(margin int) string {
	lines := t.seen.Range.Grow(margin)
	if t.seen.Restored {
		lines = lines.Intersect(t.seen.Known)
	}
	return t.seen.Before.Slice(lines).String()
}

// addedBelow is what the pull request adds just below a thread whose commit is
// gone. It may have been there at the review, or not.
func (t *Thread) addedBelow() (string, error) {
	const reach = 15
	s := t.seen
	if !s.Restored {
		return "", nil
	}
	patch, err := t.pr.Patch(s.To)
	if err != nil {
		return "", readable(err)
	}
	var added strings.Builder
	first := t.mergedLine() + 1
	for i, line := range s.After.Slice(diff.Range{Start: first, End: first + reach}) {
		if patch.Edits.Adds(first + i) {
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
