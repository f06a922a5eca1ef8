package findings

import (
	"strings"

	"github.com/tidwall/gjson"

	"dokimi/internal/stream"
)

// lastFenced finds the last fenced json block that parses. It must be an array.
func lastFenced(output string) (gjson.Result, bool) {
	var last gjson.Result
	for {
		_, rest, found := strings.Cut(output, "```json")
		if !found {
			return last, last.IsArray()
		}
		if length, ok := blockLength(rest); ok {
			last, rest = gjson.Parse(rest[:length]), rest[length+len("```"):]
		}
		output = rest
	}
}

// blockLength measures valid JSON up to a closing fence. One inside a JSON string, as in a
// message that quotes code, does not close the block.
func blockLength(rest string) (int, bool) {
	depth, inString := 0, false
	for i := 0; i < len(rest) && depth <= stream.MaxDepth; i++ {
		switch c := rest[i]; {
		case inString && c == '\\':
			i++
		case inString && c == '\n':
			return 0, false
		case c == '"':
			inString = !inString
		case inString:
		case c == '[', c == '{':
			depth++
		case c == ']', c == '}':
			depth--
		case c == '`':
			return i, strings.HasPrefix(rest[i:], "```") && gjson.Valid(rest[:i])
		}
	}
	return 0, false
}
