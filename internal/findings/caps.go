package findings

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strconv"

	"dokimi/internal/marker"
)

// capOptions are a tool's limits on how many findings it shows of one text, of one rule and on one line.
type capOptions struct {
	Text, Rule, Line struct {
		Option  string
		Default int
	}
	Lift     string
	Settings []string
	Chosen   *pattern
}

// Caps tells which findings a tool's limits may have kept out of a run. No tool says that it has met one.
type Caps struct {
	// Reached, if set, says that the run has just as many findings as a limit allows, and how to lift that.
	Reached string
	// OnePerLine says that a finding hides any other on its line.
	OnePerLine bool
	// full has the rules and the digests of messages that have met a limit. top has the
	// most frequent ones, which may have met a limit that was raised out of our sight.
	full, top map[string]bool
}

// Caps counts the findings against their tool's limits.
func (r Reader) Caps(report Report) Caps {
	var capping *tool
	texts, rules := map[string]int{}, map[string]int{}
	for _, f := range report.Findings {
		if maker := toolNamed(f.Tool); maker.Caps != nil {
			capping = maker
			texts[marker.Digest(cmp.Or(f.Headline, f.Message))]++
			rules[f.Rule]++
		}
	}
	if capping == nil {
		return Caps{}
	}
	options := capping.Caps
	settings := r.Command + "\n" + options.settingsOf(r.Command, r.Dir)
	c := Caps{full: map[string]bool{}, top: map[string]bool{}}
	c.OnePerLine = limitIn(settings, options.Line.Option, options.Line.Default) > 0
	c.count(texts, limitIn(settings, options.Text.Option, options.Text.Default))
	c.count(rules, limitIn(settings, options.Rule.Option, options.Rule.Default))
	if len(c.full) > 0 {
		c.Reached = capping.name + " shows just as many findings as its limits allow, and may hide more; run it with " + options.Lift
	}
	return c
}

// settingsOf returns the file of settings that the command chooses, or else the nearest one.
// It finds none if the tool's folder is not known: our own working directory says nothing of that.
func (o *capOptions) settingsOf(command, dir string) string {
	names := o.Settings
	if chosen, isChosen := o.Chosen.find(command); isChosen {
		names = []string{chosen.text("file")}
	}
	for ; filepath.IsAbs(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		for _, name := range names {
			if content, err := os.ReadFile(filepath.Join(dir, name)); err == nil {
				return string(content)
			}
		}
	}
	return ""
}

// limitIn returns the first value that flags, YAML, TOML or JSON give an option. 0 is no limit.
func limitIn(settings, option string, byDefault int) int {
	set := regexp.MustCompile(`(?m)^[^#\n]*` + option + `"? *[=: ] *["']?(\d+|false)\b`).FindStringSubmatch(settings)
	if set == nil {
		return byDefault
	}
	limit, _ := strconv.Atoi(set[1]) // 0 for false
	return limit
}

func (c Caps) count(counts map[string]int, limit int) {
	highest := limit
	for _, count := range counts {
		highest = max(highest, count)
	}
	for key, count := range counts {
		c.top[key] = count == highest && limit > 0
		if count == highest && highest == limit {
			c.full[key] = true
		}
	}
}

// MayHide reports whether a finding with a rule and the digest of a message may be there, and not be shown.
func (c Caps) MayHide(rule, digest string, linesChanged bool) bool {
	return c.full[rule] || c.full[digest] || !linesChanged && (c.top[rule] || c.top[digest])
}
