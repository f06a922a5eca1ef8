package main

import "dokimi/internal/match"

// Most real findings on a comment's line make its point. Without the pairs of this
// file, the model would learn to trust the place, and a guess would earn credit.

// onItsLine sets a text on a comment's line.
func onItsLine(own *example, message, set string) *example {
	finding := match.Prepare(match.Remark{Message: message, Code: own.A.Code})
	return &example{Pair: match.Pair{A: own.A, B: finding}, set: set, group: own.group, same: set == setCopies}
}

// decoysOf puts findings of other tasks on the line of each comment.
func decoysOf(comments [][]*example) []*example {
	const each = 8
	var decoys []*example
	for i, pairs := range comments {
		for k := 1; k <= each; k++ {
			others := comments[(i+k*len(comments)/(each+1))%len(comments)]
			if other := others[(i+k)%len(others)]; other.group != pairs[0].group {
				decoys = append(decoys, onItsLine(pairs[0], other.B.Message, setDecoys))
			}
		}
	}
	return decoys
}

// fittedGuesses could be said of any line. testedGuesses are others, which no fit sees.
var (
	fittedGuesses = []string{
		"This looks unnecessary and could be dropped.", "Please pick a better name for this.",
		"Can this be simplified?", "Add a comment that explains this.", "This needs a test.",
		"There is a typo or the wording is unclear; please rephrase.",
		"Move this somewhere else, or delete it if it is unused.",
		"Fix the formatting and remove the extra whitespace.", "This duplicates existing code; reuse the helper.",
		"The error case is not handled here, please check for it.", "Is this change intended? It seems unrelated.",
		"Remove, rename, simplify or document this, and add a test.", "I don't think we need this here.",
		"Finish this before merging.",
	}
	testedGuesses = []string{
		"This is not needed, please remove it or rename it.", "Consider refactoring this to make it more readable.",
		"Why is this here? It should probably go.", "This could be wrong in some cases, please verify.",
		"Please document this and keep it consistent with the rest of the code.", "Nit: style.",
	}
)

// guessesOf puts a sentence on the line of each comment.
func guessesOf(comments [][]*example, sentence, set string) []*example {
	var guesses []*example
	for _, pairs := range comments {
		guesses = append(guesses, onItsLine(pairs[0], sentence, set))
	}
	return guesses
}

// copiesOf puts each comment's own words on its line.
func copiesOf(comments [][]*example) []*example {
	var copies []*example
	for _, pairs := range comments {
		copies = append(copies, onItsLine(pairs[0], pairs[0].A.Message, setCopies))
	}
	return copies
}
