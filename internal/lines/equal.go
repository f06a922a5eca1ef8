package lines

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// TrimEnding removes a line's LF or CRLF.
func TrimEnding(line string) string { return strings.TrimRight(line, "\r\n") }

// Squeeze removes all white space.
func Squeeze(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return -1
		}
		return r
	}, s)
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

// SameAsRecorded reports whether a file's line is the line of a recorded hunk.
// A recording differs in line endings, in bytes that are not UTF-8, and in the
// control characters that gh rewrites as caret text.
func SameAsRecorded(line, recorded string) bool {
	line = TrimEnding(line)
	if line == recorded {
		return true
	}
	if isPlain(line) {
		return false
	}
	return asRecorded(line) == asRecorded(recorded)
}

func isPlain(line string) bool {
	for i := range len(line) {
		if c := line[i]; c >= utf8.RuneSelf || c == '\\' || c < ' ' && c != '\t' {
			return false
		}
	}
	return true
}

var spelledControl = regexp.MustCompile(`\\u00[01][0-9a-fA-F]`)

func asRecorded(line string) string {
	line = spelledControl.ReplaceAllStringFunc(line, func(escape string) string {
		code, _ := strconv.ParseUint(escape[2:], 16, 8) // the pattern admits only hex digits
		if !isRewritten(rune(code)) {
			return escape
		}
		return `\` + string(rune(code))
	})
	var out strings.Builder
	for _, r := range line {
		switch {
		case r == utf8.RuneError, r == '\ufeff':
		case isRewritten(r):
			out.WriteByte('^')
			out.WriteRune('@' + r&0x1f)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

func isRewritten(r rune) bool {
	return r < ' ' && r != '\t' && r != '\n' && r != '\r' || r >= 0x80 && r < 0xa0
}
