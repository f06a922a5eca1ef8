package overrides

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"dokimi/internal/stream"
)

// FuzzRead holds that what is read can be saved again, as the pages do, and then reads the same.
func FuzzRead(f *testing.F) {
	f.Add(`{"url": "u", "addressed": true, "kind": "bug"} {"id": "t", "drop": false}`)
	f.Add(`[{"url": "u", "finding": "Floats lose cents.", "same_point": true}]`)
	f.Add(`{"url": "u", "finding": {"file": "a", "line": "3"}, "same_point": false}`)
	f.Fuzz(func(t *testing.T, input string) {
		set, err := Read(stream.Objects("in", strings.NewReader(input)))
		if err != nil || len(set.Lines) == 0 {
			return
		}
		saved, err := json.Marshal(set.Lines)
		if err != nil {
			t.Fatal(err)
		}
		again, err := Read(stream.Objects("saved", strings.NewReader(string(saved))))
		if err != nil || !reflect.DeepEqual(again.Lines, set.Lines) {
			t.Fatalf("%s does not read back as %q did: %v", saved, input, err)
		}
	})
}
