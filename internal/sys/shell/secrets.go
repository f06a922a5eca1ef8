package shell

import (
	"cmp"
	"os"
	"regexp"
	"slices"
	"strings"
)

// The patterns are compiled only where a command is run, since every program imports this package.
const (
	// namedSecret matches a variable, an option or a header with its value: API_KEY=x, --token x, Bearer x.
	namedSecret = `(?i)(?:key|token|secret|password|passwd|bearer|authorization)(?:_\w+)?` +
		`["']?[=: ]+["']?(?:bearer )?([^\s"';|&<>()]{8,})`
	// harmlessValue is a word, a number, a path or a reference, which an answer may well hold.
	harmlessValue = `^(?:[a-z]{1,15}|\d+|[/$~.].*)$`
	// vendorKey matches the keys of well-known services, such as one that a reviewer read from a file.
	vendorKey = `\b(?:sk-[\w-]*\d[\w-]{12,}|sk-(?:ant|proj)-[\w-]{8,}|AIza[\w-]{30,}|` +
		`gh[pousr]_\w{30,}|github_pat_\w{30,}|glpat-[\w-]{20,})`
)

// Masker returns a function that takes out of a text the keys that a command
// could know, from its own line or from this process's environment.
func Masker(line string) func(string) string {
	named, harmless, ofVendor := regexp.MustCompile(namedSecret), regexp.MustCompile(harmlessValue), regexp.MustCompile(vendorKey)
	var secrets []string
	for _, source := range append(os.Environ(), line) {
		for _, found := range named.FindAllStringSubmatch(source, -1) {
			if !harmless.MatchString(found[1]) {
				secrets = append(secrets, found[1])
			}
		}
	}
	// One that starts another must not leave the rest of that one.
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	return func(said string) string {
		for _, secret := range secrets {
			said = strings.ReplaceAll(said, secret, "***")
		}
		return ofVendor.ReplaceAllString(said, "***")
	}
}
