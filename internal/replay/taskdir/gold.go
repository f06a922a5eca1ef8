package taskdir

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"dokimi/internal/record"
	"dokimi/internal/stream"
)

// readGold returns each entry of a gold file twice: with all its keys, known or not, and as grading needs it.
func readGold(path string) (entries []stream.Fields, threads []record.GoldThread, err error) {
	if err := readJSON(path, &entries); err != nil {
		return nil, nil, err
	}
	threads = make([]record.GoldThread, len(entries))
	for i := range entries {
		if threads[i], err = parseEntry(&entries[i]); err != nil {
			return nil, nil, fmt.Errorf("%s: entry %d: %w", path, i+1, err)
		}
	}
	return entries, threads, nil
}

// parseEntry also gives an entry a kind if it has none, since the format's own grader needs one.
func parseEntry(entry *stream.Fields) (thread record.GoldThread, err error) {
	isEmpty := func(name string) bool { return slices.Contains([]string{"", "null", `""`}, string(entry.Get(name))) }
	if isEmpty("kind") {
		entry.Set("kind", gjson.AppendJSONString(nil, record.UnknownKind))
	}
	for _, name := range []string{"id", "file", "line", "addressed"} {
		if mayBeAbsent := name == "addressed" && entry.Get(name) == nil; isEmpty(name) && !mayBeAbsent {
			return thread, fmt.Errorf("field %q is missing or empty", name)
		}
	}
	fields := slices.Clone(*entry)
	if id := gjson.ParseBytes(fields.Get("id")); id.Type == gjson.Number {
		fields.Set("id", gjson.AppendJSONString(nil, id.Raw))
	}
	encoded, _ := fields.MarshalJSON() // never fails
	if err = stream.Unmarshal(encoded, &thread); err == nil && thread.Line <= 0 {
		err = fmt.Errorf(`field "line" must be 1 or more, found %d`, thread.Line)
	}
	thread.File = strings.TrimPrefix(thread.File, "./")
	return thread, err
}

// sameComment reports whether two entries are about one comment. Where neither a
// URL nor a node id tells, it goes by the fallback keys.
func sameComment(a, b stream.Fields, fallback ...string) bool {
	for _, key := range []string{"url", "node_id"} {
		if a.String(key) != "" && b.String(key) != "" {
			return a.String(key) == b.String(key)
		}
	}
	return !slices.ContainsFunc(fallback, func(key string) bool { return a.String(key) != b.String(key) })
}
