package findings

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"dokimi/internal/record"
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
		block, after, isClosed := cutBlock(rest)
		if !isClosed {
			err = errCutOff
			continue
		}
		rest = after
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
	if r.Strict {
		return readStrict(list), nil
	}
	report := jsonReport{Report: whole(), reader: r}
	err = report.readList(list)
	if worst > worstIn(list) {
		report.spoil("the answer has a worse finding outside its last list, which alone is read")
	}
	return report.Report, err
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

// cutBlock reads valid JSON up to a closing fence. One inside a JSON string, as in a
// message that quotes code, does not close the block.
func cutBlock(rest string) (block gjson.Result, after string, isClosed bool) {
	var raw json.RawMessage
	decoder := json.NewDecoder(strings.NewReader(rest))
	if decoder.Decode(&raw) != nil {
		return block, "", false
	}
	after, isClosed = strings.CutPrefix(strings.TrimSpace(rest[decoder.InputOffset():]), fenceMark)
	return gjson.ParseBytes(raw), after, isClosed
}
