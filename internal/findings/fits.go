package findings

import (
	"regexp"
	"slices"
	"strings"

	"dokimi/internal/diff"
	"dokimi/internal/prose/words"
)

// This file tells whether a model's suggestion can take the place of its lines.
// It knows no language, so it looks only for what would break most of them.

// Fits reports whether nothing speaks against putting a suggestion in place of some lines with one click.
func Fits(suggestion string, file *diff.File, span diff.Range) bool {
	old, proposed := withoutBlanks(file.Slice(span)), withoutBlanks(diff.Split(suggestion))
	reach := len(proposed) + 3
	above := withoutBlanks(file.Slice(diff.Range{Start: span.Start - reach, End: span.Start}))
	below := withoutBlanks(file.Slice(diff.Range{Start: span.End, End: span.End + reach}))
	switch {
	case span.Last() > file.Len(), span.Start == 1 && strings.HasPrefix(file.Content(), byteOrderMark):
		return false
	case openBrackets(old.String()) != openBrackets(proposed.String()), opensBlock(old) != opensBlock(proposed):
		return false
	case len(proposed) == 0:
		return !emptiesBlock(above, below)
	case len(old) > 0 && indentOf(old[0]) != indentOf(proposed[0]):
		return false
	case endsInComma(old) && !endsInComma(proposed),
		isIndentedAtRandom(proposed),
		leavesTryOpen(proposed) && !leavesTryOpen(old):
		return false
	}
	return !isNoCode(old, proposed) && !belongsElsewhere(old, proposed, slices.Concat(above, below))
}

func withoutBlanks(text diff.Text) diff.Text {
	return slices.DeleteFunc(text, func(line string) bool { return strings.TrimSpace(line) == "" })
}

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

// brackets counts those that some code leaves open.
type brackets struct{ round, square, curly, quotes, apostrophes int }

func openBrackets(code string) brackets {
	open := func(opening, closing string) int { return strings.Count(code, opening) - strings.Count(code, closing) }
	return brackets{open("(", ")"), open("[", "]"), open("{", "}"), strings.Count(code, `"`) % 2,
		len(singleQuote.FindAllString(code, -1)) % 2}
}

// singleQuote is one that is not within a word.
var singleQuote = regexp.MustCompile(`\B'|'\B|\b[bfru]'`)

func endsInComma(text diff.Text) bool {
	return len(text) > 0 && strings.HasSuffix(strings.TrimSpace(text[len(text)-1]), ",")
}

// isIndentedAtRandom reports whether a line is set in after a whole statement, or set out to no level above it.
func isIndentedAtRandom(text diff.Text) bool {
	for i := 1; i < len(text); i++ {
		indent, above, line := indentOf(text[i]), strings.TrimSpace(text[i-1]), strings.TrimSpace(text[i])
		isInBrackets := openBrackets(text[:i].String()).round > 0
		isContinued := isInBrackets || !endsStatement.MatchString(above) || !startsStatement.MatchString(line)
		isKnownLevel := slices.ContainsFunc(text[:i], func(earlier string) bool { return indentOf(earlier) == indent })
		if len(indent) > len(indentOf(text[i-1])) && !isContinued {
			return true
		} else if len(indent) < len(indentOf(text[i-1])) && !isKnownLevel && !diff.IsTrivial(line) && !strings.HasPrefix(line, "}") {
			return true
		}
	}
	return false
}

var (
	endsStatement   = regexp.MustCompile(`^(?:[\w.]+ ?= .*[\w)\]"']|[\w.]+\(.*\));?$`)
	startsStatement = regexp.MustCompile(`^\w`)
	opensTry        = regexp.MustCompile(`(?m)^\s*try:\s*$`)
	closesTry       = regexp.MustCompile(`(?m)^\s*(?:except|finally)\b`)
)

func leavesTryOpen(text diff.Text) bool {
	return opensTry.MatchString(text.String()) && !closesTry.MatchString(text.String())
}

// opensBlock reports whether the last line needs the next one, as in Python, YAML and shell.
func opensBlock(text diff.Text) bool {
	if len(text) == 0 {
		return false
	}
	last := strings.TrimSpace(text[len(text)-1])
	return strings.HasSuffix(last, ":") || strings.HasSuffix(last, `\`)
}

func emptiesBlock(above, below diff.Text) bool {
	if !opensBlock(above) {
		return false
	}
	return len(below) == 0 || len(indentOf(below[0])) <= len(indentOf(above[len(above)-1]))
}

var (
	// standsIn is a line that stands for code, or comes from a fence or a diff.
	standsIn = regexp.MustCompile("^\\s*(?:(?://|#|/\\*)\\s*)?(?:\\.\\.\\.|…)|^\\s*`|^[-+@]")
	// advice is a sentence about the code.
	advice = regexp.MustCompile("^\\s*(?:\\p{Lu}\\p{Ll}+(?: \\S+)? [\\p{L}`]+(?:[ .]|\\s*$)|" +
		"(?:use|add|remove|replace|consider|wrap|check|avoid|rename|move|call|make) \\S+ [a-z]+ )")
)

// isNoCode reports whether a suggestion has a kind of line that is no code, and that the lines it replaces lack.
func isNoCode(old, proposed diff.Text) bool {
	if slices.ContainsFunc(proposed, standsIn.MatchString) && !slices.ContainsFunc(old, standsIn.MatchString) {
		return true
	}
	return advice.MatchString(proposed[0]) && !slices.ContainsFunc(old, advice.MatchString)
}

// belongsElsewhere reports whether a suggestion repeats or rewrites a line beside its own, which a click would double.
func belongsElsewhere(old, proposed, around diff.Text) bool {
	const alike, margin = 0.6, 0.2
	likeness := func(line string, text diff.Text) (best float64) {
		for _, other := range text {
			best = max(best, words.Similarity(words.Split(line), words.Split(other)))
		}
		return best
	}
	for _, line := range []string{proposed[0], proposed[len(proposed)-1]} {
		beside := likeness(line, around)
		if !diff.IsTrivial(line) && beside >= alike && beside > likeness(line, old)+margin {
			return true
		}
	}
	return false
}
