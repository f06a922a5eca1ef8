package diff

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// TrimEnding removes a line's LF or CRLF.
func TrimEnding(line string) string { return strings.TrimRight(line, "\r\n") }

// Squeeze removes all white space.
func Squeeze(s string) string {
	squeezed := make([]byte, 0, len(s))
	for _, r := range s {
		switch {
		case r > ' ' && r < utf8.RuneSelf: // most text
			squeezed = append(squeezed, byte(r))
		case !unicode.IsSpace(r):
			squeezed = utf8.AppendRune(squeezed, r)
		}
	}
	return string(squeezed)
}

// SameButForSpace reports whether a and b differ in white space at most.
func SameButForSpace(a, b string) bool {
	for {
		a, b = strings.TrimLeftFunc(a, unicode.IsSpace), strings.TrimLeftFunc(b, unicode.IsSpace)
		if a == "" || b == "" || a[0] != b[0] {
			return a == b
		}
		a, b = a[1:], b[1:]
	}
}

// IsTrivial reports whether a line has no letter or digit. Such lines repeat
// too often to tell one place from another.
func IsTrivial(line string) bool {
	return !strings.ContainsFunc(line, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}
