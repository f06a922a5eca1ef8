package verdict

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"dokimi/internal/prose"
	"dokimi/internal/record"
	"dokimi/internal/threads/verdict/evidence"
)

// phrasesOf returns the words and pairs of words of the last two answers, and of
// the reviewer's last reply. Only English is read.
func phrasesOf(thread *record.Mined) []string {
	const maxWords, reviewers = 60, "reviewer: "
	var phrases []string
	repliesLeft := map[string]int{"": 2, reviewers: 1}
	for _, reply := range slices.Backward(prose.Conversation(thread)) {
		prefix := ""
		if record.SameLogin(reply.Author, thread.Reviewer) {
			prefix = reviewers
		}
		if repliesLeft[prefix] == 0 {
			continue
		}
		said := prose.Words(reply.Body)
		if len(said) > 0 {
			repliesLeft[prefix]--
		}
		previous := "^"
		for _, word := range said[:min(len(said), maxWords)] {
			phrases = append(phrases, prefix+word, prefix+previous+" "+word)
			previous = word
		}
	}
	slices.Sort(phrases)
	return slices.Compact(phrases)
}

// phraseValue is what each of some phrases counts, so that a long reply is no surer than a short one.
func phraseValue(phrases int) float64 { return 1 / math.Sqrt(float64(phrases)+4) }

// wording is the evidence of the replies' words, from -1 to 1. Its value is 0 if they say nothing.
func (m *Model) wording(thread *record.Mined) record.Evidence {
	phrases := phrasesOf(thread)
	sum := 0.0
	for _, phrase := range phrases {
		sum += m.Wording[phrase] * phraseValue(len(phrases))
	}
	// The detail is the phrases that lean furthest the way of the sum.
	const shown = 3
	phrases = slices.DeleteFunc(phrases, func(phrase string) bool { return m.Wording[phrase]*sum <= 0 })
	slices.SortStableFunc(phrases, func(a, b string) int { return cmp.Compare(m.Wording[b]*sum, m.Wording[a]*sum) })
	detail := strings.ReplaceAll(strings.Join(phrases[:min(len(phrases), shown)], ", "), "^ ", "")
	return record.Evidence{Kind: evidence.ReplyWording, Value: round(math.Tanh(sum/3), 2), Detail: detail}
}
