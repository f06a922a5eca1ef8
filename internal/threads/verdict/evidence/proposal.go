package evidence

import (
	"slices"
	"strings"

	"dokimi/internal/diff"
	"dokimi/internal/history"
	"dokimi/internal/prose"
	"dokimi/internal/prose/words"
)

// This file sets the code that a thread proposes against the code that came.

// observeApplied notes a suggestion or a diff block that stands in the merged code as it was written.
func (t *Thread) observeApplied() (applied bool, err error) {
	applied = t.isApplied(t.seen) || t.hasMoved() && t.isApplied(t.inPlace)
	if !applied {
		return false, nil
	}
	t.answer, err = t.findAnswer(t.isApplied)
	t.noteCommit(SuggestionApplied, t.answer.commit, "")
	return true, err
}

func (t *Thread) isApplied(s *history.ThreadChange) bool {
	return slices.ContainsFunc(t.suggestions(), s.SuggestionApplied) ||
		slices.ContainsFunc(t.Request.Diffs, s.BlockProven)
}

func (t *Thread) suggestions() []string {
	return slices.Concat(t.Request.Suggestions, t.Exchange.Suggestions)
}

// pairsOf returns the pairs of neighbouring tokens, by which code is known in another layout.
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

// proposals returns, for each block of code in the thread, the pairs that it would bring.
func (t *Thread) proposals() []words.Bag {
	var all []words.Bag
	for _, block := range slices.Concat(t.suggestions(), t.Request.Blocks, t.Exchange.Blocks) {
		// A block often repeats lines around the commented ones, and those are nothing new.
		around := t.reviewed(min(strings.Count(block, "\n"), sameBlock))
		all = append(all, pairsOf(block).Minus(pairsOf(around)))
	}
	for _, block := range t.Request.Diffs {
		old, updated := prose.DiffSides(block)
		all = append(all, pairsOf(updated).Minus(pairsOf(old)))
	}
	return all
}

// mostOf is the largest share of a proposal that came. A pair or two could be there by chance, and count for less.
func mostOf(proposals []words.Bag, came words.Bag) (share float64) {
	for _, wanted := range proposals {
		found := wanted.Size() - wanted.Minus(came).Size()
		share = max(share, float64(found)/(float64(wanted.Size())+0.5))
	}
	return share
}

// Most is the share from which a proposal counts as taken up.
const Most = 0.6

// observeProposal notes how much of the proposed code came, and reports whether any did in the thread's block.
func (t *Thread) observeProposal(inBlock []delta) bool {
	proposals := t.proposals()
	if len(proposals) == 0 {
		return false
	}
	added := 0.0
	for _, d := range inBlock {
		added = max(added, mostOf(proposals, pairsOf(d.added)))
	}
	progress := added
	for _, suggested := range t.suggestions() {
		progress = max(progress, t.seen.SuggestionProgress(t.near(), suggested))
	}
	if progress < Most && len(t.Request.Suggestions)+len(t.Request.Diffs) > 0 {
		t.note(SuggestionNotApplied, "")
	}
	const maxEdits = 60
	anywhere := added
	for _, edit := range t.seen.Own[:min(len(t.seen.Own), maxEdits)] {
		if !t.seen.Restored && edit.Old.Distance(t.seen.Range) > sameBlock {
			d := deltaOf(t.seen.Change, diff.Edits{edit})
			anywhere = max(anywhere, mostOf(proposals, pairsOf(d.added).Minus(pairsOf(d.removed))))
		}
	}
	t.noteDegree(ProposalAdded, anywhere, "")
	return added >= least
}
