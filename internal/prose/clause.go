package prose

import (
	"strings"
	"unicode"
)

// clause is a run of lower-case words, with contractions spelled out.
type clause struct {
	words    []string
	question bool
	// contrast says that the clause follows a "but".
	contrast bool
}

var contractions = strings.NewReplacer(
	"x'd", "xed", "k'd", "ked", // a past tense, as in "fix'd"
	"can't", "can not", "cannot", "can not", "won't", "will not", "let's", "let us", "n't", " not",
	"'ll", " will", "'ve", " have", "'re", " are", "i'm", "i am", "'d", " would", "'s", " is",
	"follow-up", "followup", "follow up", "followup", "pull request", "pr",
	"as-is", "as is", "e.g.", "eg", "i.e.", "ie",
	"never mind", "nevermind", "wontfix", "will not fix", ":+1:", " ",
)

// clauses cuts prose at its punctuation, and before "but".
func clauses(prose string) []clause {
	prose = strings.ToLower(strings.ReplaceAll(prose, "’", "'"))
	prose = contractions.Replace(prose)
	var (
		all      []clause
		sentence int // index of the current sentence's first clause
		words    []string
		start    = -1
		contrast bool
	)
	endClause := func() {
		if len(words) > 0 {
			all, words, contrast = append(all, clause{words: words, contrast: contrast}), nil, false
		}
	}
	for i, r := range prose + "\n" {
		if r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) {
			if start < 0 {
				start = i
			}
			continue
		}
		if start >= 0 {
			if word := prose[start:i]; contrasts[word] {
				endClause()
				contrast = true
			} else {
				words = append(words, word)
			}
			start = -1
		}
		spaced := i+1 >= len(prose) || prose[i+1] <= ' '
		switch {
		case r == '?', r == '!', r == '\n', r == '.' && spaced:
			endClause()
			// In "done, anything else?" only the end is a question.
			for asking := false; sentence < len(all); sentence++ {
				asking = asking || sentence == len(all)-1 || interrogatives[all[sentence].words[0]]
				all[sentence].question = asking && r == '?'
			}
		case strings.ContainsRune(",;:()—–", r), r == '-' && spaced:
			endClause()
		}
	}
	return all
}

// Words returns the words of a reply in lower case, with contractions spelled
// out and a "?" after each question. A reply that is not in English has none.
func Words(reply string) []string {
	const fewWords = 3
	body := Parse(reply)
	text := clauses(body.spoken())
	if !IsEnglish(body.Prose()) && (wordCount(text) > fewWords || answer(text) == Discussed) {
		return nil
	}
	var all []string
	for _, c := range text {
		if c.contrast {
			all = append(all, "but")
		}
		all = append(all, c.words...)
		if c.question {
			all = append(all, "?")
		}
	}
	return all
}
