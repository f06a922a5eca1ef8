package stream

import (
	"cmp"
	"iter"
	"slices"

	"github.com/tidwall/gjson"

	"dokimi/internal/record"
)

// sortCommand makes each pull request's records adjacent again.
const sortCommand = `jq -cs 'sort_by(.pr.repo // .repo, .pr.number // .number, .type == "pr")[]'`

// Group is the adjacent records of one pull request, with any records of other
// types that lie between them.
type Group struct {
	Key     record.PRKey
	Objects []Object
	// Cut says that the stream ends within it: earlier pull requests end in a pr
	// record, and this one does not.
	Cut bool
}

// Groups splits a stream by pull request. It refuses a stream in which a pull
// request's threads are apart, since a stage would take each part for the whole.
func Groups(objects iter.Seq2[Object, error]) iter.Seq2[Group, error] {
	return func(yield func(Group, error) bool) {
		var current Group
		sawPR := false
		hasThreads := map[record.PRKey]bool{}
		flush := func() bool {
			done := current
			current = Group{}
			isThread := func(o Object) bool { return o.Type() == record.TypeThread }
			if i := slices.IndexFunc(done.Objects, isThread); i >= 0 {
				if hasThreads[done.Key] {
					yield(Group{}, done.Objects[i].Errorf("the threads of %s are not adjacent; sort the stream with\n  %s", done.Key, sortCommand))
					return false
				}
				hasThreads[done.Key] = true
			}
			return len(done.Objects) == 0 || yield(done, nil)
		}
		for object, err := range objects {
			if err := cmp.Or(err, checkTyped(object)); err != nil {
				yield(Group{}, err)
				return
			}
			key, belongs := prKey(object)
			if belongs && key != current.Key {
				if !flush() {
					return
				}
				current.Key = key
			}
			current.Objects = append(current.Objects, object)
			sawPR = sawPR || object.Type() == record.TypePR
			if (current.Key == record.PRKey{} || object.Type() == record.TypePR) && !flush() {
				return
			}
		}
		current.Cut = sawPR && len(current.Objects) > 0
		flush()
	}
}

func checkTyped(object Object) error {
	if object.Type() == "" {
		return object.Errorf(`field "type" is missing; if this is a recording, pass it through dokimi-mine first`)
	}
	return nil
}

func prKey(object Object) (key record.PRKey, belongs bool) {
	var pr gjson.Result
	switch object.Type() {
	case record.TypeThread, record.TypeReview:
		pr = gjson.GetBytes(object.JSON, "pr")
	case record.TypePR:
		pr = gjson.ParseBytes(object.JSON)
	default:
		return key, false
	}
	// The name is copied so that the key does not keep the record alive.
	repo := []byte(pr.Get("repo").String())
	return record.PRKey{Repo: record.Optional(repo), Number: int(pr.Get("number").Int())}, true
}

// Threads decodes the group's thread records.
func (g Group) Threads() ([]record.Thread, error) {
	var threads []record.Thread
	for _, object := range g.Objects {
		if object.Type() != record.TypeThread {
			continue
		}
		var thread record.Thread
		if err := object.Decode(&thread); err != nil {
			return nil, err
		}
		threads = append(threads, thread)
	}
	return threads, nil
}

// PR decodes the group's pr record, or returns nil if it has none.
func (g Group) PR() (*record.PR, error) {
	last := g.Objects[len(g.Objects)-1]
	if last.Type() != record.TypePR {
		return nil, nil
	}
	var pr record.PR
	return &pr, last.Decode(&pr)
}

// Require fails if a thread lacks a field that the named command writes, and
// says to run that command first.
func (g Group) Require(field, command string) error {
	if thread, found := g.Lacking(field); found {
		return thread.Errorf("field %q is missing; pass the threads through %s first", field, command)
	}
	return nil
}

// Lacking returns the first thread that lacks a field. One that is null is there.
func (g Group) Lacking(field string) (thread Object, found bool) {
	for _, object := range g.Objects {
		if object.Type() == record.TypeThread && !gjson.GetBytes(object.JSON, field).Exists() {
			return object, true
		}
	}
	return Object{}, false
}

// Update sets the members of updates[i] on the i-th record of the given type.
func Update[T any](g Group, recordType string, updates ...T) error {
	for i, object := range g.Objects {
		if object.Type() != recordType {
			continue
		}
		var err error
		if g.Objects[i], err = object.With(updates[0]); err != nil {
			return err
		}
		updates = updates[1:]
	}
	return nil
}

// Records returns the group's records for a Writer.
func (g Group) Records() []any {
	records := make([]any, len(g.Objects))
	for i, object := range g.Objects {
		records[i] = object
	}
	return records
}

// Foreign returns the records that are not a thread, review or pr.
func (g Group) Foreign() []any {
	var records []any
	for _, object := range g.Objects {
		if _, belongs := prKey(object); !belongs {
			records = append(records, object)
		}
	}
	return records
}
