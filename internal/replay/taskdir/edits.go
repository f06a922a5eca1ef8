package taskdir

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"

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
	m := merger{old: old, carry: carry, from: old.generated.Task.Value.String("reviewed_commit")}
	m.moved = m.from != fresh.Task.Value.String("reviewed_commit")
	task := tracked{fresh.Task.Value, old.generated.Task.editsIn(old.spec)}
	m.result = contents{
		spec:      task.apply(old.spec),
		generated: generated{Version: generatedVersion, Task: task}, edits: len(task.Edited),
	}
	m.result.gold = []stream.Fields{}

	for _, last := range old.generated.Gold {
		m.known = append(m.known, storedEntry{last, m.takeCurrent(last.Value)})
	}
	for i, known := range m.takeKnown(fresh.Gold) {
		if err := m.refresh(fresh.Gold[i].Value, known); err != nil {
			return contents{}, err
		}
	}
	// What is left is not in this stream, which may have been filtered.
	for _, known := range m.known {
		if err := m.keepIfEdited(known.last, known.current); err != nil {
			return contents{}, err
		}
	}
	for _, handWritten := range m.old.gold {
		if err := m.move(&handWritten); err != nil {
			return contents{}, err
		}
		handWritten.Set("id", m.freeID(handWritten.String("id")))
		m.result.gold = append(m.result.gold, handWritten)
		m.result.edits++
	}
	return m.result, nil
}

// storedEntry is an entry as last generated, and as it is now, or nil if it was deleted.
type storedEntry struct {
	last    tracked
	current stream.Fields
}

// merger takes entries out of old as it deals with them.
type merger struct {
	old, result contents
	known       []storedEntry
	carry       Carrier
	from        string
	moved       bool
}

func (m *merger) takeCurrent(like stream.Fields) stream.Fields {
	i := slices.IndexFunc(m.old.gold, func(entry stream.Fields) bool { return sameComment(entry, like, "id") })
	if i < 0 {
		return nil
	}
	current := m.old.gold[i]
	m.old.gold = slices.Delete(m.old.gold, i, i+1)
	return current
}

// takeKnown finds the storedEntry of each fresh entry, or nil. An id is only a
// position, so it is the last resort.
func (m *merger) takeKnown(fresh []tracked) []*storedEntry {
	found := make([]*storedEntry, len(fresh))
	for _, keys := range [][]string{{"id", "comment"}, {"comment"}, {"id"}} {
		for n, entry := range fresh {
			i := slices.IndexFunc(m.known, func(k storedEntry) bool {
				return found[n] == nil && sameComment(k.last.Value, entry.Value, keys...)
			})
			if i >= 0 {
				found[n] = new(m.known[i])
				m.known = slices.Delete(m.known, i, i+1)
			}
		}
	}
	return found
}

// freeID returns id as JSON, changed if another entry has moved to that position.
func (m *merger) freeID(id string) json.RawMessage {
	hasID := func(entry tracked) bool { return entry.Value.String("id") == id }
	for slices.ContainsFunc(m.result.generated.Gold, hasID) {
		id += "-kept"
	}
	encoded, _ := stream.Marshal(id) // a string never fails
	return encoded
}

func (m *merger) refresh(fresh stream.Fields, known *storedEntry) error {
	isNew := known == nil
	if isNew { // though somebody may have written it by hand
		known = &storedEntry{tracked{Value: fresh}, m.takeCurrent(fresh)}
	}
	last, current := known.last, known.current
	next := tracked{Value: fresh}
	switch {
	case current != nil:
		next.Edited = last.editsIn(current)
		if slices.Contains(next.Edited, "line") || slices.Contains(next.Edited, "file") {
			if err := m.move(&current); err != nil {
				return err
			}
		}
		m.result.gold = append(m.result.gold, next.apply(current))
		m.result.edits += len(next.Edited)
	case !isNew: // deleted
		m.result.edits++
	default:
		m.result.gold = append(m.result.gold, fresh)
	}
	m.result.generated.Gold = append(m.result.generated.Gold, next)
	return nil
}

func (m *merger) keepIfEdited(last tracked, current stream.Fields) error {
	if current != nil {
		last.Edited = last.editsIn(current)
		if len(last.Edited) == 0 {
			m.result.removed++
			return nil
		}
		if err := m.move(&current); err != nil {
			return err
		}
		current.Set("id", m.freeID(current.String("id")))
		for _, name := range []string{"id", "file", "line", "start_line"} {
			if !slices.Contains(last.Edited, name) {
				last.Value.Set(name, current.Get(name))
			}
		}
		m.result.gold = append(m.result.gold, current)
	} else { // a deleted entry must not claim the id of another
		last.Value.Set("id", m.freeID(last.Value.String("id")))
	}
	m.result.edits += max(len(last.Edited), 1)
	m.result.generated.Gold = append(m.result.generated.Gold, last)
	return nil
}

// move takes an entry's place along when the task shows another revision.
func (m *merger) move(entry *stream.Fields) error {
	if !m.moved {
		return nil
	}
	parsed, err := parseEntry(*entry)
	if err != nil {
		return err
	}
	thread := parsed.thread
	file, line, err := m.carry(m.from, thread.File, thread.Line)
	if err != nil {
		return fmt.Errorf("the task would show another revision, where the edited entry %q has no place: %w",
			thread.ID, err)
	}
	name, err := stream.Marshal(file)
	entry.Set("file", name)
	entry.Set("line", []byte(strconv.Itoa(line)))
	if start, err := strconv.Atoi(string(entry.Get("start_line"))); err == nil {
		entry.Set("start_line", []byte(strconv.Itoa(max(start+line-thread.Line, 1))))
	}
	return err
}
