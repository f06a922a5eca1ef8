package history

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"dokimi/internal/diff"
)

// sameAsRecorded reports whether a file's line is the line of a recorded hunk.
// A recording differs in line endings, in bytes that are not UTF-8, and in the
// control characters that gh rewrites as caret text.
func sameAsRecorded(line, recorded string) bool {
	line = diff.TrimEnding(line)
	return line == recorded || !isPlain(line) && asRecorded(line) == asRecorded(recorded)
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

// recordedForm returns a file's line as a recorded hunk has it.
func recordedForm(line string) string {
	if isPlain(diff.TrimEnding(line)) {
		return line
	}
	return asRecorded(line)
}

// mayBeAltered reports whether a recorded line may differ from the file's.
func mayBeAltered(recorded string) bool { return !isPlain(recorded) || strings.Contains(recorded, "^") }
