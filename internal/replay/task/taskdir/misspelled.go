package taskdir

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/xrash/smetrics"

	"dokimi/internal/stream"
)

// misspelledKeys finds the keys that are one letter off a key of Known. Unknown keys pass
// through, so such an edit would have no effect and raise no error.
func misspelledKeys[Known any](where string, fields stream.Fields) []string {
	var known, found []string
	for field := range reflect.TypeFor[Known]().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		known = append(known, name)
	}
	for _, field := range fields {
		isClose := func(name string) bool { return smetrics.WagnerFischer(strings.ToLower(field.Name), name, 1, 1, 1) <= 1 }
		if i := slices.IndexFunc(known, isClose); i >= 0 && !slices.Contains(known, field.Name) {
			found = append(found, fmt.Sprintf("%s: the key %q has no effect; is it %q?", where, field.Name, known[i]))
		}
	}
	return found
}
