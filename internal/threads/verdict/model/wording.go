package model

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"dokimi/internal/prose"
	"dokimi/internal/record"
	"dokimi/internal/threads/verdict/evidence"
)

// Reply is a reply as far as its wording goes.
type Reply struct {
	ByReviewer bool
	Body       string
}

// Phrases returns the words and pairs of words of the last answer, of the answers
// before it, and of the reviewer's last reply. Only English is read.
func Phrases(replies []Reply) []string {
	var phrases []string
	answers, rejoinders := 0, 0
	for _, reply := range slices.Backward(replies) {
		said := prose.Words(reply.Body)
		prefix := ""
		switch {
		case len(said) == 0:
			continue
		case reply.ByReviewer:
			prefix, rejoinders = "reviewer: ", rejoinders+1
		default:
			answers++
		}
		if reply.ByReviewer && rejoinders > 1 || !reply.ByReviewer && answers > 2 {
			continue
		}
		phrases = append(phrases, phrasesOf(prefix, said)...)
	}
	slices.Sort(phrases)
	return slices.Compact(phrases)
}

// phrasesOf returns the first words, and their pairs.
func phrasesOf(prefix string, said []string) []string {
	const maxWords = 60
	var phrases []string
	previous := "^"
	for _, word := range said[:min(len(said), maxWords)] {
		phrases = append(phrases, prefix+word, prefix+previous+" "+word)
		previous = word
	}
	return phrases
}

// PhraseValue is what each of some phrases counts, so that a long reply is no surer than a short one.
func PhraseValue(phrases int) float64 { return 1 / math.Sqrt(float64(phrases)+4) }

// wording is the evidence of the replies' words, from -1 to 1. Its value is 0 if they say nothing.
func (m *Model) wording(thread *record.Mined) record.Evidence {
	var replies []Reply
	for _, reply := range prose.RepliesOf(thread) {
		replies = append(replies, Reply{record.SameLogin(reply.Author, thread.Reviewer), reply.Body})
	}
	phrases := Phrases(replies)
	sum := 0.0
	for _, phrase := range phrases {
		sum += m.Wording[phrase] * PhraseValue(len(phrases))
	}
	// The detail is the phrases that lean furthest the way of the sum.
	const shown = 3
	phrases = slices.DeleteFunc(phrases, func(phrase string) bool { return m.Wording[phrase]*sum <= 0 })
	slices.SortStableFunc(phrases, func(a, b string) int { return cmp.Compare(m.Wording[b]*sum, m.Wording[a]*sum) })
	detail := strings.ReplaceAll(strings.Join(phrases[:min(len(phrases), shown)], ", "), "^ ", "")
	return record.Evidence{Kind: evidence.ReplyWording, Value: round(math.Tanh(sum/3), 2), Detail: detail}
}
