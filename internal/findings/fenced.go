package findings

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"dokimi/internal/record"
	"dokimi/internal/stream"
)

// This file finds the list of findings in a model's answer. A Markdown parser
// would not do: models open and close a block in the middle of a line.

const fenceMark = "```"

var (
	opensJSON    = regexp.MustCompile("```(?:(?i:json[c5]?)|(\\s*\\[\\s*\\{))")
	namesFileKey = regexp.MustCompile(`"(?:file|path)"\s*:`)
	errCutOff    = unreadable("the answer's last block is cut off, or is not valid JSON")
)

// readFenced reads the last block that lists findings. A broken block after it voids
// it, since that one was most likely the answer.
func (r Reader) readFenced(output string) (Report, error) {
	list, err := gjson.Result{}, ErrNone
	rest, worst := output, -1
	for opening := opensJSON.FindStringSubmatchIndex(rest); opening != nil; opening = opensJSON.FindStringSubmatchIndex(rest) {
		start := opening[1]
		if unnamed := opening[2]; unnamed >= 0 {
			start = unnamed
		}
		rest = rest[start:]
		length, closed := blockLength(rest)
		if !closed {
			err = errCutOff
			continue
		}
		block := gjson.Parse(rest[:length])
		rest = rest[length+len(fenceMark):]
		if found, isList := listIn(block); isList {
			list, err, worst = found, nil, max(worst, worstIn(found), worstIn(block.Get("@values.@flatten")))
		} else if err == nil && len(list.Array()) == 0 {
			err = unreadable("an empty list is followed by %.40s, which may be findings in another shape", block.Raw)
		}
	}
	if err == nil && strings.Count(rest, fenceMark)%2 == 1 {
		err = errCutOff
	}
	if err == nil && !r.Strict && len(list.Array()) == 0 && namesFileKey.MatchString(rest) {
		err = unreadable("an empty list is followed by findings that are in no json block")
	}
	if err != nil {
		return Report{}, err
	}
	report := whole()
	err = r.readList(list, &report)
	if worst > worstIn(list) && !r.Strict {
		report.spoil("the answer has a worse finding outside its last list, which alone is read")
	}
	return report, err
}

// worstIn is the rank of the worst severity that a list gives a file. It is -1 if there is none.
func worstIn(list gjson.Result) int {
	worst := -1
	for _, item := range list.Array() {
		if severity, known := record.ParseSeverity(item.Get("severity").Str); known && item.Get("file").Str != "" {
			worst = max(worst, record.SeverityRank(severity))
		}
	}
	return worst
}

// listIn tells a list of findings from other JSON that an answer quotes.
func listIn(block gjson.Result) (list gjson.Result, isList bool) {
	if block.IsObject() {
		block = block.Get("findings")
	}
	items := block.Array()
	return block, block.IsArray() && (len(items) == 0 || slices.ContainsFunc(items, gjson.Result.IsObject))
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
			return i, strings.HasPrefix(rest[i:], fenceMark) && gjson.Valid(rest[:i])
		}
	}
	return 0, false
}
