package match

import (
	"math"
	"strings"

	"dokimi/internal/prose/words"
)

// This file tells a text that makes a point from one that only says a lot.

// SaysSomething is false of a text that has no word of its own, but only names
// or repeats its code.
func (t *Text) SaysSomething() bool { return t.speaks || len(t.edits) > 0 }

// Dilution is what a text loses, in log-odds, for saying more than one point
// takes: it then resembles any other by chance.
func (t *Text) Dilution() float64 {
	const usualSize, usualTopics = 45, 4
	return 4*math.Log(max(float64(t.size)/usualSize, 1)) + 1.5*float64(max(t.allTopics-usualTopics, 0))
}

// Recites reports whether a text mostly lists the terms of some code, and most of them.
func (t *Text) Recites(code words.Bag) bool {
	const fewest = 6
	listed := 0
	for _, e := range t.terms {
		if code[e.term] > 0 {
			listed++
		}
	}
	return listed >= fewest && 4*listed >= 3*min(len(code), maxTerms) && 3*listed >= 2*len(t.terms)
}

// Frame is a text with a blank for each quotation. A tool's sentence has one frame wherever it is said.
func (t *Text) Frame() string { return strings.Join(t.frame, " ") }

// SharesClaim reports whether a pair agrees in a telling word that is no code, or in a kind of complaint.
func (p Pair) SharesClaim() bool {
	const enough = 0.15
	return cosine(p.A.claim, p.B.claim) >= enough || cosine(p.A.topics, p.B.topics) > 0
}
