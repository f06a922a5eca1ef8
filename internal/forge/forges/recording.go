package forges

import (
	"encoding/json"
	"errors"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"dokimi/internal/forge"
	"dokimi/internal/forge/github"
	"dokimi/internal/record"
	"dokimi/internal/stream"
)

// Recording is the pull requests of some inputs, in the order of their first appearance.
type Recording struct {
	Entries []*forge.Entry
	// Problems concern the recording as a whole.
	Problems []string
}

// ReadRecording spools what dokimi-record or gh wrote. Of several recordings of one
// pull request, dokimi-record's last stands.
func ReadRecording(objects iter.Seq2[stream.Object, error], spool *forge.Spool) (Recording, error) {
	var (
		r                 Recording
		hasOwn, isUnended bool
	)
	own, saved := map[record.PRKey]*forge.Entry{}, github.NewSaved(spool)
	for object, err := range objects {
		switch kind := object.Type(); {
		case err == nil && kind == forge.TypeRecording:
			hasOwn, isUnended = true, true
			err = r.add(object, spool, own)
		case err == nil && kind == forge.TypeEnd:
			hasOwn, isUnended = true, false
			if failure := gjson.GetBytes(object.JSON, "error").Str; failure != "" {
				err = object.Errorf("the recording failed: %s", failure)
			}
		default:
			err = saved.Add(object, err)
		}
		if err != nil {
			return r, err
		}
	}
	if isUnended {
		return r, errors.New(`the recording is cut short, or has lost its "recording_end" record; run dokimi-record again, which resumes`)
	}
	entries, problems := saved.Finish()
	if len(entries) > 0 || !hasOwn {
		r.Problems = problems
	}
	r.Entries = append(r.Entries, slices.DeleteFunc(entries, func(e *forge.Entry) bool { return own[e.Key] != nil })...)
	return r, nil
}

func (r *Recording) add(object stream.Object, spool *forge.Spool, own map[record.PRKey]*forge.Entry) error {
	fields := gjson.GetManyBytes(object.JSON, "repo", "number", "merged_at")
	key := record.PRKey{Repo: record.Optional(strings.Clone(fields[0].Str)), Number: int(fields[1].Int())}
	if key.Number <= 0 {
		return object.Errorf(`field "number" is missing or empty`)
	}
	if own[key] == nil {
		own[key] = &forge.Entry{Key: key}
		r.Entries = append(r.Entries, own[key])
	}
	span, err := spool.Add(string(object.JSON))
	place := stream.Object{At: object.At}
	own[key].MergedAt, _ = time.Parse(time.RFC3339, fields[2].Str) // zero if it is not merged
	own[key].Load = func() (pr forge.PullRequest, err error) {
		data, err := spool.At(span)
		if err == nil {
			err = json.Unmarshal(data, &pr)
		}
		if err != nil {
			return pr, place.Errorf("%w", err)
		}
		return pr, nil
	}
	return err
}
