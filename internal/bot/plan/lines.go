package plan

import (
	"regexp"
	"slices"
	"strings"

	"dokimi/internal/diff"
	"dokimi/internal/history"
)

// This file reads what has become of a comment's lines.

// livesOnAt returns where the commented lines are, if they have only moved within
// their file, been indented, or gained a type or a comment.
func livesOnAt(change *history.ThreadChange) (lines diff.Range, lives bool) {
	commented := change.Before.Slice(change.Range)
	if diff.IsTrivial(commented.String()) || change.Blind {
		return diff.Range{}, false
	}
	var patterns []*regexp.Regexp
	for _, line := range commented {
		patterns = append(patterns, annotated(line))
	}
	standsAt := func(start int) bool {
		there := change.After.Slice(diff.Range{Start: start, End: start + len(patterns)})
		return slices.EqualFunc(patterns, there, (*regexp.Regexp).MatchString)
	}
	starts := []int{change.Edits.CarryRange(change.Range).Start}
	for _, edit := range change.Edits {
		for line := edit.New.Start; line < edit.New.End; line++ {
			starts = append(starts, line)
		}
	}
	if i := slices.IndexFunc(starts, standsAt); i >= 0 {
		return diff.Range{Start: starts[i], End: starts[i] + len(patterns)}, true
	}
	return diff.Range{}, false
}

var token = regexp.MustCompile(`\w+|\S`)

// annotated matches a line with any space, and with types or a comment added to it.
func annotated(line string) *regexp.Regexp {
	const (
		mostTokens = 200
		typeName   = `(?:\s*(?::|->|\bas\b)[\w\s.,:|&*?'"<>\[\]]+?)?\s*`
		remark     = `(?:(?:#|//).*)?\s*`
	)
	tokens := token.FindAllString(strings.ToValidUTF8(line, "\uFFFD"), -1)
	if len(tokens) > mostTokens {
		return regexp.MustCompile(`^\s*` + regexp.QuoteMeta(strings.ToValidUTF8(strings.TrimSpace(line), "\uFFFD")) + `\s*$`)
	}
	for i, token := range tokens {
		tokens[i] = regexp.QuoteMeta(token) + typeName
	}
	return regexp.MustCompile(`^\s*` + strings.Join(tokens, "") + remark + `$`)
}

var (
	// silencer matches the words with which code turns a tool's rule off.
	silencer = regexp.MustCompile(`(?i)\b(?:noqa|nolint\w*|nosec|nosemgrep|nosonar|gitleaks:allow)\b|` +
		`\b(?:type|pyright|mypy|hadolint|lint|biome|phpstan|phpcs|trivy|prettier)[ :-]+ignore|` +
		`\b(?:\w*lint|shellcheck|rubocop|phpcs|pragma warning)[ :-]+(?:disable|todo)|\bfmt: ?(?:off|skip)|` +
		`@ts-(?:ignore|expect-error|nocheck)|@(?:file:)?Suppress|#!?\[(?:allow|expect)\(|-suppress\b|diagnostic ignored`)
	// ownLine matches the start of a line that holds only a comment or an attribute.
	ownLine = regexp.MustCompile(`^\s*(?:#|//|/\*|<!--|@|\{/\*)`)
)

// isSilenced reports whether a change has turned a rule off for the commented lines: on or beside
// them, or from above while they stay as they were.
func isSilenced(change *history.ThreadChange, rule string) bool {
	if silencer.MatchString(change.Before.Slice(change.Range).String()) && !staysAsItWas(change) {
		return false
	}
	place := change.Edits.CarryRange(change.Range)
	for _, edit := range change.Edits {
		for i, line := range change.After.Slice(edit.New) {
			number := edit.New.Start + i
			isOnIt := place.Contains(number) || number == place.Start-1 && ownLine.MatchString(line)
			namesItsRule := rule != "" && strings.Contains(line, rule)
			coversIt := number < place.Start && staysAsItWas(change) && (ownLine.MatchString(line) || namesItsRule)
			if (isOnIt || coversIt) && silencer.MatchString(line) {
				return true
			}
		}
	}
	return false
}

func staysAsItWas(change *history.ThreadChange) bool {
	return len(change.Edits.Within(change.Range, 0)) == 0
}
