package taskdir

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"

	"dokimi/internal/stream"
)

// generatedVersion is the format of generated.json.
const generatedVersion = 1

// generated is generated.json: what was last generated, against which a
// maintainer's edits show.
type generated struct {
	Version int     `json:"version"`
	Task    tracked `json:"task"`
	// Gold also holds the entries that the maintainer deleted.
	Gold []tracked `json:"gold"`
}

// Validate refuses what a later version wrote, whose edits this one might lose.
func (g *generated) Validate() error {
	if g.Version != generatedVersion {
		return fmt.Errorf("this program reads format version %d, not %d; upgrade it", generatedVersion, g.Version)
	}
	return nil
}

// tracked is a JSON object as generated.
type tracked struct {
	Value stream.Fields `json:"value"`
	// Edited names the keys that the maintainer has set. They stay theirs even
	// if a later run happens to agree.
	Edited []string `json:"edited,omitempty"`
}

// editsIn returns the keys of current that are the maintainer's.
func (t tracked) editsIn(current stream.Fields) []string {
	edited := slices.Clone(t.Edited)
	for _, field := range slices.Concat(current, t.Value) {
		if !slices.Contains(edited, field.Name) && !sameJSON(current.Get(field.Name), t.Value.Get(field.Name)) {
			edited = append(edited, field.Name)
		}
	}
	return edited
}

// apply returns the generated object with the edited keys as current has them.
func (t tracked) apply(current stream.Fields) stream.Fields {
	merged := slices.Clone(t.Value)
	for _, name := range t.Edited {
		merged.Set(name, current.Get(name))
	}
	return merged
}

func sameJSON(a, b json.RawMessage) bool {
	if bytes.Equal(a, b) {
		return true
	}
	var x, y any
	return json.Unmarshal(a, &x) == nil && json.Unmarshal(b, &y) == nil && reflect.DeepEqual(x, y)
}

// Carrier moves a line of the revision that a task showed so far to the one
// that it will show.
type Carrier func(fromCommit, file string, line int) (newFile string, newLine int, err error)

// contents is a task's JSON files.
type contents struct {
	spec      stream.Fields
	gold      []stream.Fields
	generated generated
	// removed counts the unedited entries that the new stream lacks.
	edits, removed int
}

// merge lays the edits in old over what was freshly generated.
func merge(old contents, fresh generated, carry Carrier) (contents, error) {
	m := merger{current: old.gold, from: old.generated.Task.Value.String("reviewed_commit")}
	if m.from != fresh.Task.Value.String("reviewed_commit") {
		m.carry = carry
	}
	task := tracked{fresh.Task.Value, old.generated.Task.editsIn(old.spec)}
	m.spec, m.gold, m.edits = task.apply(old.spec), []stream.Fields{}, len(task.Edited)
	m.generated = generated{Version: generatedVersion, Task: task}

	var known []*storedEntry
	for _, last := range old.generated.Gold {
		known = append(known, &storedEntry{last, m.takeCurrent(last.Value)})
	}
	// An id is only a position, so it is the last resort.
	partners := make([]*storedEntry, len(fresh.Gold))
	for _, keys := range [][]string{{"id", "comment"}, {"comment"}, {"id"}} {
		for i, entry := range fresh.Gold {
			if partners[i] == nil {
				partners[i] = take(&known, func(k *storedEntry) bool { return sameComment(k.last.Value, entry.Value, keys...) })
			}
		}
	}
	for i, entry := range fresh.Gold {
		m.refresh(entry.Value, partners[i])
	}
	// What is left is not in this stream, which may have been filtered.
	for _, entry := range known {
		m.keepIfEdited(entry.last, entry.current)
	}
	for _, handWritten := range m.current {
		m.keep(&handWritten)
		m.edits++
	}
	return m.contents, m.err
}

// storedEntry is an entry as last generated, and as it is now, or nil if it was deleted.
type storedEntry struct {
	last    tracked
	current stream.Fields
}

// merger builds the new contents. It takes entries out of current as it deals with them.
type merger struct {
	contents
	current []stream.Fields
	// carry is nil unless the task will show another revision than from. err is its first failure.
	carry Carrier
	from  string
	err   error
}

// take removes the first item that fits from a list, and returns it, or else nil.
func take[T any](items *[]T, fits func(T) bool) (item T) {
	if i := slices.IndexFunc(*items, fits); i >= 0 {
		item = (*items)[i]
		*items = slices.Delete(*items, i, i+1)
	}
	return item
}

func (m *merger) takeCurrent(like stream.Fields) stream.Fields {
	return take(&m.current, func(entry stream.Fields) bool { return sameComment(entry, like, "id") })
}

// freeID changes an entry's id if another entry has moved to that position.
func (m *merger) freeID(entry *stream.Fields) {
	id := entry.String("id")
	for slices.ContainsFunc(m.generated.Gold, func(other tracked) bool { return other.Value.String("id") == id }) {
		id += "-kept"
	}
	entry.Set("id", gjson.AppendJSONString(nil, id))
}

func (m *merger) refresh(fresh stream.Fields, known *storedEntry) {
	if known == nil { // it is new, though somebody may have written it by hand
		known = &storedEntry{tracked{Value: fresh}, m.takeCurrent(fresh)}
		if known.current == nil {
			known.current = fresh
		}
	}
	next := tracked{Value: fresh}
	if known.current == nil { // deleted
		m.edits++
	} else {
		next.Edited = known.last.editsIn(known.current)
		if slices.Contains(next.Edited, "line") || slices.Contains(next.Edited, "file") {
			m.move(&known.current)
		}
		m.gold = append(m.gold, next.apply(known.current))
		m.edits += len(next.Edited)
	}
	m.generated.Gold = append(m.generated.Gold, next)
}

func (m *merger) keepIfEdited(last tracked, current stream.Fields) {
	if current == nil { // a deleted entry must not claim the id of another
		m.freeID(&last.Value)
	} else {
		last.Edited = last.editsIn(current)
		if len(last.Edited) == 0 {
			m.removed++
			return
		}
		m.keep(&current)
		for _, name := range []string{"id", "file", "line", "start_line"} {
			if !slices.Contains(last.Edited, name) {
				last.Value.Set(name, current.Get(name))
			}
		}
	}
	m.edits += max(len(last.Edited), 1)
	m.generated.Gold = append(m.generated.Gold, last)
}

// keep adds an entry that the stream lacks.
func (m *merger) keep(entry *stream.Fields) {
	m.move(entry)
	m.freeID(entry)
	m.gold = append(m.gold, *entry)
}

// move takes an entry's place along when the task shows another revision.
func (m *merger) move(entry *stream.Fields) {
	if m.carry == nil || m.err != nil {
		return
	}
	thread, _ := parseEntry(entry) // readGold has let it pass
	file, line, err := m.carry(m.from, thread.File, thread.Line)
	if err != nil {
		m.err = fmt.Errorf("the task would show another revision, where the edited entry %q has no place: %w", thread.ID, err)
	}
	entry.Set("file", gjson.AppendJSONString(nil, file))
	entry.Set("line", []byte(strconv.Itoa(line)))
	if thread.StartLine > 0 {
		entry.Set("start_line", []byte(strconv.Itoa(max(thread.StartLine+line-thread.Line, 1))))
	}
}
