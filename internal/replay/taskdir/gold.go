package taskdir

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"dokimi/internal/record"
	"dokimi/internal/stream"
)

// goldEntry is an entry of gold.json with all its keys, known or not.
type goldEntry struct {
	fields stream.Fields
	thread record.GoldThread
}

func readGold(path string) ([]goldEntry, error) {
	var objects []stream.Fields
	if err := readJSON(path, &objects); err != nil {
		return nil, err
	}
	entries := make([]goldEntry, len(objects))
	for i, fields := range objects {
		var err error
		if entries[i], err = parseEntry(fields); err != nil {
			return nil, fmt.Errorf("%s: entry %d: %w", path, i+1, err)
		}
	}
	return entries, nil
}

func parseEntry(fields stream.Fields) (goldEntry, error) {
	// The format's own grader needs a kind, also of an entry that a maintainer has added.
	if kind := string(fields.Get("kind")); kind == "" || kind == "null" || kind == `""` {
		fields.Set("kind", gjson.AppendJSONString(nil, record.UnknownKind))
	}
	entry := goldEntry{fields: fields}
	for _, name := range []string{"id", "file", "line", "addressed"} {
		value := string(fields.Get(name))
		isMissing := value == "" && name != "addressed"
		if isMissing || value == "null" || value == `""` {
			return entry, fmt.Errorf("field %q is missing or empty", name)
		}
	}
	if id := gjson.ParseBytes(fields.Get("id")); id.Type == gjson.Number {
		fields = slices.Clone(fields)
		fields.Set("id", gjson.AppendJSONString(nil, id.Raw))
	}
	encoded, _ := fields.MarshalJSON() // never fails
	if err := stream.Unmarshal(encoded, &entry.thread); err != nil {
		return entry, err
	}
	if entry.thread.Line <= 0 {
		return entry, fmt.Errorf(`field "line" must be 1 or more, found %d`, entry.thread.Line)
	}
	entry.thread.File = strings.TrimPrefix(entry.thread.File, "./")
	return entry, nil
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
