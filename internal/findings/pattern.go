package findings

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// pattern is a regular expression of a tool's file. It is compiled when it is first needed.
type pattern struct {
	// anywhere finds it in a text, and lines at the start of one, up to the end of a line.
	anywhere, lines func() *regexp.Regexp
}

// UnmarshalText takes the pattern's source, in which {name} stands for one of the terms.
// Like a dot, a negated class matches no line break.
func (p *pattern) UnmarshalText(source []byte) error {
	written := string(source)
	compile := func(before, after string) func() *regexp.Regexp {
		return sync.OnceValue(func() *regexp.Regexp {
			return regexp.MustCompile(before + strings.ReplaceAll(withTerms(written), "[^", `[^\n`) + after)
		})
	}
	p.anywhere, p.lines = compile("", ""), compile(`^(?:`, `)[ \t]*(?:\n|$)`)
	return nil
}

func withTerms(source string) string {
	for name, term := range unknownTool().Terms {
		if before, after, found := strings.Cut(source, "{"+name+"}"); found {
			return withTerms(before + term + after)
		}
	}
	return source
}

// matches is true of any text if there is no pattern.
func (p *pattern) matches(s string) bool { return p == nil || p.anywhere().MatchString(s) }

func (p *pattern) find(s string) (groups, bool) { return match(p.anywhere(), s) }

func (p *pattern) findLines(s string) (groups, bool) { return match(p.lines(), s) }

// groups are what a pattern has captured. Several may have one name.
type groups struct{ names, texts []string }

func match(compiled *regexp.Regexp, s string) (groups, bool) {
	texts := compiled.FindStringSubmatch(s)
	return groups{compiled.SubexpNames(), texts}, texts != nil
}

func (g groups) whole() string { return g.texts[0] }

// text is that of the first group of a name which has captured any.
func (g groups) text(name string) string {
	for i, captured := range g.texts {
		if captured != "" && g.names[i] == name {
			return strings.TrimSpace(captured)
		}
	}
	return ""
}

// number is the sum of the groups of a name.
func (g groups) number(name string) (sum int) {
	for i, captured := range g.texts {
		if g.names[i] == name {
			number, _ := strconv.Atoi(captured) // 0 where there is none
			sum += number
		}
	}
	return sum
}
