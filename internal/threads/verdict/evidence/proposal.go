package evidence

import (
	"fmt"
	"slices"
	"strings"

	"dokimi/internal/diff"
	"dokimi/internal/history"
	"dokimi/internal/history/suggestion"
	"dokimi/internal/prose"
	"dokimi/internal/prose/words"
)

// This file sets the code that a thread proposes against the code that came.

// observeApplied notes a suggestion or a diff block that stands in the merged code as it was written.
func (t *Thread) observeApplied() (_ answer, applied bool, _ error) {
	isApplied := func(s *history.ThreadChange) bool {
		return slices.ContainsFunc(t.suggestions(), func(code string) bool { return suggestion.Applied(s, code) }) ||
			slices.ContainsFunc(t.Request.Diffs, func(block string) bool {
				return s.To.Exists() && suggestion.BlockProven(s, block)
			})
	}
	if !isApplied(t.seen) && (!t.hasMoved() || !isApplied(t.inPlace)) {
		return answer{}, false, nil
	}
	found, err := t.findAnswer(isApplied)
	t.noteCommit(SuggestionApplied, found.commit, "")
	return found, true, err
}

func (t *Thread) suggestions() []string {
	return slices.Concat(t.Request.Suggestions, t.Exchange.Suggestions)
}

// proposal is what a block of code would bring and take away, in pairs of tokens.
type proposal struct{ adds, removes words.Bag }

func pairsOf(code string) words.Bag {
	bag := words.Bag{}
	for line := range strings.Lines(code) {
		tokens := words.Tokens(line)
		for i := 1; i < len(tokens); i++ {
			bag[tokens[i-1]+" "+tokens[i]] = 1
		}
		if len(tokens) == 1 && !diff.IsTrivial(line) {
			bag[tokens[0]] = 1
		}
	}
	return bag
}

func (t *Thread) proposals() []proposal {
	s := t.seen
	commented := pairsOf(s.Before.Slice(s.Range).String())
	// A block often repeats lines around the commented ones, and those are nothing new.
	around := func(block string) words.Bag {
		lines := s.Range.Grow(min(strings.Count(block, "\n"), sameBlock))
		if s.Restored {
			lines = lines.Intersect(s.Known)
		}
		return pairsOf(s.Before.Slice(lines).String())
	}
	var all []proposal
	for _, block := range t.suggestions() {
		all = append(all, proposal{pairsOf(block).Minus(around(block)), commented.Minus(pairsOf(block))})
	}
	for _, block := range t.Request.Diffs {
		old, updated := prose.DiffSides(block)
		all = append(all, proposal{pairsOf(updated).Minus(pairsOf(old)), pairsOf(old).Minus(pairsOf(updated))})
	}
	for _, block := range slices.Concat(t.Request.Blocks, t.Exchange.Blocks) {
		all = append(all, proposal{adds: pairsOf(block).Minus(around(block))})
	}
	return all
}

// shareIn is the share of some pairs that a bag has, which is 0 of none. A pair
// or two could be there by chance, and count for less.
func shareIn(wanted, have words.Bag) float64 {
	return float64(wanted.Size()-wanted.Minus(have).Size()) / (float64(wanted.Size()) + 0.5)
}

// observeProposal notes how much of the proposed code came, at the fix or by the merge, and reports whether any did.
func (t *Thread) observeProposal(at place, suggestionLost bool) (bool, error) {
	if t.seen.Blind {
		return false, nil
	}
	proposals := t.proposals()
	if len(proposals) == 0 {
		return false, nil
	}
	deltas := t.blockDeltas(at)
	if t.seen.Restored {
		below, err := t.addedBelow()
		if err != nil {
			return false, err
		}
		deltas[0].added += below
	}
	added, removed := 0.0, 0.0
	for _, d := range deltas {
		came, went := pairsOf(d.added), pairsOf(d.removed)
		for _, p := range proposals {
			added, removed = max(added, shareIn(p.adds, came)), max(removed, shareIn(p.removes, went.Minus(came)))
		}
	}
	came := t.noteDegree(ProposalAdded, added, "")
	went := t.noteDegree(ProposalRemoved, at.aimed(removed), "")
	if s := t.seen; !s.Restored && len(s.Own) > len(t.edits) {
		share, edit := t.addedFurtherOff(proposals)
		t.noteChange(ProposalElsewhere, share-added, "", "", excerptOfEdit(s.Change, edit))
	}

	progress := added
	for _, suggested := range t.suggestions() {
		progress = max(progress, suggestion.Progress(t.seen, t.near(), suggested))
	}
	const most = 0.6
	switch proposes := len(t.Request.Suggestions)+len(t.Request.Diffs) > 0; {
	case suggestionLost:
	case progress >= most && (proposes || len(t.Exchange.Suggestions) > 0):
		t.note(SuggestionAdapted, fmt.Sprintf("%.0f%% of it", 100*progress))
	case proposes:
		t.note(SuggestionNotApplied, "")
	}
	return came || went, nil
}

// blockDeltas are the changes in the thread's block: by the merge, and at the fix if that differs.
func (t *Thread) blockDeltas(at place) []delta {
	deltas := []delta{deltaOf(t.seen.Change, t.edits)}
	if at.lines != nil && at.lines.To.Blob != t.seen.To.Blob {
		deltas = append(deltas, deltaOf(at.lines.Change, t.substantial(at.lines)))
	}
	return deltas
}

// addedFurtherOff is the most of a proposal that one edit outside the thread's block brings.
func (t *Thread) addedFurtherOff(proposals []proposal) (best float64, by diff.Edit) {
	const maxEdits = 60
	for _, edit := range t.seen.Own[:min(len(t.seen.Own), maxEdits)] {
		if edit.Old.Distance(t.seen.Range) <= sameBlock {
			continue
		}
		d := deltaOf(t.seen.Change, diff.Edits{edit})
		came := pairsOf(d.added).Minus(pairsOf(d.removed))
		for _, p := range proposals {
			if share := shareIn(p.adds, came); share > best {
				best, by = share, edit
			}
		}
	}
	return best, by
}
