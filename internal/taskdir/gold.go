package taskdir

import (
	"cmp"
	"fmt"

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
	entry := goldEntry{fields: fields}
	for _, name := range []string{"id", "file", "line", "addressed"} {
		if value := string(fields.Get(name)); value == "" || value == "null" || value == `""` {
			return entry, fmt.Errorf("field %q is missing or empty", name)
		}
	}
	encoded, _ := fields.MarshalJSON() // never fails
	if err := stream.Unmarshal(encoded, &entry.thread); err != nil {
		return entry, err
	}
	if entry.thread.Line <= 0 {
		return entry, fmt.Errorf(`field "line" must be 1 or more, found %d`, entry.thread.Line)
	}
	entry.thread.Kind = cmp.Or(entry.thread.Kind, UnknownKind)
	return entry, nil
}

// sameComment reports whether two entries are about one comment. An id is only
// a position, so a URL outranks it.
func sameComment(a, b stream.Fields) bool {
	if urlA, urlB := a.String("url"), b.String("url"); urlA != "" && urlB != "" {
		return urlA == urlB
	}
	return a.String("id") == b.String("id")
}
