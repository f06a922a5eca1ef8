package stream

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/xrash/smetrics"
)

// MisspelledKeys describes the keys that are a letter off one of the struct Known.
// Unknown keys pass through, so such a key would have no effect and raise no error.
func MisspelledKeys[Known any](fields Fields) []string {
	var known, found []string
	for field := range reflect.TypeFor[Known]().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		known = append(known, name)
	}
	for _, field := range fields {
		if hint := Misspelled(field.Name, known...); hint != "" {
			found = append(found, hint)
		}
	}
	return found
}

// Misspelled says which of the known keys a key may be meant for, or is empty.
func Misspelled(key string, known ...string) string {
	if slices.Contains(known, key) {
		return ""
	}
	for _, name := range known {
		// Two letters that change places are two edits.
		edits := smetrics.WagnerFischer(strings.ToLower(key), name, 1, 1, 1)
		if edits <= 1 || edits == 2 && len(name) >= 5 && len(key) == len(name) {
			return fmt.Sprintf("the key %q has no effect; is it %q?", key, name)
		}
	}
	return ""
}
