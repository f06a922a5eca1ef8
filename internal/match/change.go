package match

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"dokimi/internal/diff"
	"dokimi/internal/prose"
	"dokimi/internal/prose/words"
)

// change is what the code blocks of a remark take away and bring.
type change struct {
	removed, added []string
	// edits are the pairs of neighbouring tokens that it makes or breaks. They
	// show a change to small words or punctuation.
	edits []string
	// The kinds of change that have no word to show for them.
	onlyLayout, onlyRemoves, onlyWording bool
}

func changeOf(body prose.Body, code string) change {
	var c change
	for _, suggested := range body.Texts(prose.Suggestion) {
		c.add(code, suggested)
	}
	for _, block := range body.Texts(prose.Diff) {
		c.add(prose.DiffSides(block))
	}
	for _, block := range body.Texts(prose.CodeBlock) {
		c.added = append(c.added, missingFrom(code, block)...)
	}
	return c
}

func (c *change) add(old, updated string) {
	removed, added := missingFrom(updated, old), missingFrom(old, updated)
	c.removed, c.added = append(c.removed, removed...), append(c.added, added...)
	before, after := words.NewBag(tokenPairs(old)), words.NewBag(tokenPairs(updated))
	c.edits = slices.AppendSeq(c.edits, maps.Keys(before.Minus(after)))
	c.edits = slices.AppendSeq(c.edits, maps.Keys(after.Minus(before)))
	c.onlyLayout = c.onlyLayout || old != "" && diff.SameButForSpace(old, updated)
	c.onlyWording = c.onlyWording || isSentence(old) && isSentence(updated)
	c.onlyRemoves = c.onlyRemoves || len(added) == 0 && (len(removed) > 0 || strings.TrimSpace(updated) == "")
}

// missingFrom returns the words of text that other has fewer of, in their order.
func missingFrom(other, text string) []string {
	have := words.NewBag(words.Split(other))
	return slices.DeleteFunc(words.Split(text), func(word string) bool {
		have[word]--
		return have[word] >= 0
	})
}

func (c change) text() string { return strings.Join(slices.Concat(c.added, c.removed), " ") }

func (c change) topics() []string {
	switch {
	case c.onlyLayout:
		return []string{topicLayout}
	case c.onlyWording:
		return []string{topicWording}
	case c.onlyRemoves:
		return []string{topicRemoval}
	}
	return nil
}

func tokenPairs(text string) (pairs []string) {
	tokens := words.Tokens(strings.ReplaceAll(text, "`", " "))
	for i := 1; i < len(tokens); i++ {
		pairs = append(pairs, tokens[i-1]+" "+tokens[i])
	}
	return pairs
}

// isSentence reports whether most of a text is plain words, as in a document or a comment.
func isSentence(text string) bool {
	fields, plain := strings.Fields(text), 0
	for _, field := range fields {
		if !strings.ContainsFunc(strings.TrimRight(field, ".,:"), func(r rune) bool { return !unicode.IsLetter(r) }) {
			plain++
		}
	}
	return plain >= 4 && 3*plain >= 2*len(fields)
}
