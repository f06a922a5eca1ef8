package prose

import (
	"regexp"
	"strings"
	"unicode"
)

// body is a comment taken apart.
type body struct {
	// prose has no quotation, code block, link or markup.
	prose string
	// spans is the inline code; blocks and suggestions are fenced code.
	spans, blocks, suggestions []string
}

var (
	hidden = regexp.MustCompile(`(?s)<!--.*?-->|~~.*?~~`)
	link   = regexp.MustCompile(`https?://[^\s)>]+`)
)

// codeWord stands in prose for inline code.
const codeWord = " CODE "

func parse(markdown string) body {
	if strings.Contains(markdown, "<!--") || strings.Contains(markdown, "~~") {
		markdown = hidden.ReplaceAllString(markdown, "")
	}
	var (
		b           body
		prose, code strings.Builder
		fence, info string
		folded      int // depth of <details>, in which bots put their boilerplate
	)
	closeBlock := func() {
		if info == "suggestion" {
			b.suggestions = append(b.suggestions, code.String())
		} else if folded == 0 || info == "diff" {
			b.blocks = append(b.blocks, code.String())
		}
		code.Reset()
		fence = ""
	}
	for line := range strings.Lines(markdown) {
		trimmed := strings.TrimSpace(line)
		switch opening := fenceOf(trimmed); {
		case fence != "" && strings.HasPrefix(opening, fence) && opening == trimmed:
			closeBlock()
		case fence != "":
			code.WriteString(strings.TrimRight(line, "\r\n") + "\n")
		case opening != "":
			fence, info = opening, strings.TrimSpace(trimmed[len(opening):])
		case strings.Contains(line, "<details"), strings.Contains(line, "</details"):
			folded = max(folded+strings.Count(line, "<details")-strings.Count(line, "</details"), 0)
		case folded == 0 && !strings.HasPrefix(trimmed, ">"):
			prose.WriteString(b.takeSpans(line))
		}
	}
	if fence != "" {
		closeBlock()
	}
	b.prose = prose.String()
	if strings.Contains(b.prose, "://") {
		b.prose = link.ReplaceAllString(b.prose, "LINK")
	}
	return b
}

// fenceOf returns the fence with which a line starts, or "".
func fenceOf(line string) string {
	for _, mark := range []string{"`", "~"} {
		if rest := strings.TrimLeft(line, mark); len(line)-len(rest) >= 3 && !strings.Contains(rest, "`") {
			return line[:len(line)-len(rest)]
		}
	}
	return ""
}

// takeSpans moves a line's inline code to b.spans.
func (b *body) takeSpans(line string) string {
	var prose strings.Builder
	for {
		before, rest, opened := strings.Cut(line, "`")
		span, after, closed := strings.Cut(strings.TrimLeft(rest, "`"), "`")
		if !opened || !closed {
			return prose.String() + line
		}
		b.spans = append(b.spans, span)
		prose.WriteString(before + codeWord)
		line = strings.TrimLeft(after, "`")
	}
}

// clause is a run of lower-case words, with contractions spelled out.
type clause struct {
	words    []string
	question bool
	// contrast says that the clause follows a "but".
	contrast bool
}

var contractions = strings.NewReplacer(
	"can't", "can not", "cannot", "can not", "won't", "will not", "let's", "let us", "n't", " not",
	"'ll", " will", "'ve", " have", "'re", " are", "i'm", "i am", "fix'd", "fixed", "'d", " would", "'s", " is",
	"follow-up", "followup", "follow up", "followup", "pull request", "pr", "as-is", "as is", "e.g.", "eg", "i.e.", "ie",
	"never mind", "nevermind", "wontfix", "will not fix", "👍", " yes ", ":+1:", " yes ", "✅", " ",
)

// clauses cuts prose at its punctuation, and before "but".
func clauses(prose string) []clause {
	prose = contractions.Replace(strings.ToLower(strings.ReplaceAll(prose, "’", "'")))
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
