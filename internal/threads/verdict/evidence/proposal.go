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
func (t *Thread) observeApplied() (bool, error) {
	isApplied := func(s *history.ThreadChange) bool {
		return slices.ContainsFunc(slices.Concat(t.Request.Suggestions, t.exchange.Suggestions), func(code string) bool { return suggestion.Applied(s, code) }) ||
			slices.ContainsFunc(t.Request.Diffs, func(block string) bool { return s.To.Exists() && suggestion.BlockProven(s, block) })
	}
	if !isApplied(t.seen) && (!t.hasMoved() || !isApplied(t.inPlace)) {
		return false, nil
	}
	err := t.findFix(isApplied)
	t.noteCommit(SuggestionApplied, t.fix, "")
	return true, err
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
	// A block often repeats lines around the commented ones, and those are no news.
	around := func(block string) words.Bag {
		lines := s.Range.Grow(min(strings.Count(block, "\n"), sameBlock))
		if s.Restored {
			lines = lines.Intersect(s.Known)
		}
		return pairsOf(s.Before.Slice(lines).String())
	}
	var all []proposal
	for _, block := range slices.Concat(t.Request.Suggestions, t.exchange.Suggestions) {
		all = append(all, proposal{pairsOf(block).Minus(around(block)), commented.Minus(pairsOf(block))})
	}
	for _, block := range t.Request.Diffs {
		old, updated := prose.DiffSides(block)
		all = append(all, proposal{pairsOf(updated).Minus(pairsOf(old)), pairsOf(old).Minus(pairsOf(updated))})
	}
	for _, block := range slices.Concat(t.Request.Blocks, t.exchange.Blocks) {
		all = append(all, proposal{adds: pairsOf(block).Minus(around(block))})
	}
	return all
}

// shareIn is the share of some pairs that a bag has, which is 0 of none. A pair
// or two could be there by chance, and count for less.
func shareIn(wanted, have words.Bag) float64 {
	return float64(wanted.Size()-wanted.Minus(have).Size()) / (float64(wanted.Size()) + 0.5)
}

// observeProposal notes how much of the proposed code came, at the fix or by the merge.
func (t *Thread) observeProposal() error {
	if t.seen.Blind {
		return nil
	}
	proposals := t.proposals()
	if len(proposals) == 0 {
		return nil
	}
	deltas := t.blockDeltas()
	if t.seen.Restored {
		below, err := t.addedBelow()
		if err != nil {
			return err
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
	t.noteDegree(ProposalAdded, added, "")
	t.noteAimed(ProposalRemoved, removed, "")
	if s := t.seen; !s.Restored && len(s.Own) > len(t.edits) {
		t.noteDegree(ProposalElsewhere, t.addedFurtherOff(proposals)-added, "")
	}

	progress := added
	for _, suggested := range slices.Concat(t.Request.Suggestions, t.exchange.Suggestions) {
		progress = max(progress, suggestion.Progress(t.seen, t.near(), suggested))
	}
	const most = 0.6
	switch proposes := len(t.Request.Suggestions)+len(t.Request.Diffs) > 0; {
	case t.has(SuggestionLost):
	case progress >= most && (proposes || len(t.exchange.Suggestions) > 0):
		t.note(SuggestionAdapted, fmt.Sprintf("%.0f%% of it", 100*progress))
	case proposes:
		t.note(SuggestionNotApplied, "")
	}
	return nil
}

// blockDeltas are the changes in the thread's block: by the merge, and at the fix if that differs.
func (t *Thread) blockDeltas() []delta {
	deltas := []delta{deltaOf(t.seen.Change, t.edits)}
	if t.atFix != nil && t.atFix.To.Blob != t.seen.To.Blob {
		deltas = append(deltas, deltaOf(t.atFix.Change, t.substantial(t.atFix)))
	}
	return deltas
}

// addedFurtherOff is the most of a proposal that one edit outside the thread's block brings.
func (t *Thread) addedFurtherOff(proposals []proposal) float64 {
	const maxEdits = 60
	best := 0.0
	for _, edit := range t.seen.Own[:min(len(t.seen.Own), maxEdits)] {
		if edit.Old.Distance(t.seen.Range) <= sameBlock {
			continue
		}
		d := deltaOf(t.seen.Change, diff.Edits{edit})
		came := pairsOf(d.added).Minus(pairsOf(d.removed))
		for _, p := range proposals {
			best = max(best, shareIn(p.adds, came))
		}
	}
	return best
}
