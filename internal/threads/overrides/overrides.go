// Package overrides reads a person's decisions, and lays them over verdicts and
// grades. They beat every rule and judge.
package overrides

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"
	"sync/atomic"

	"dokimi/internal/record"
	"dokimi/internal/stream"
)

// Override is one line of an overrides file.
type Override struct {
	// URL names the thread. ID stands in where a recording has no URLs.
	URL string `json:"url,omitempty"`
	ID  string `json:"id,omitempty"`

	Addressed *bool          `json:"addressed,omitempty"`
	Outcome   record.Outcome `json:"outcome,omitempty"`
	Kind      string         `json:"kind,omitempty"`
	Drop      *bool          `json:"drop,omitempty"`

	Finding   *Finding `json:"finding,omitempty"`
	SamePoint *bool    `json:"same_point,omitempty"`
}

// Finding names the findings that agree with each field that it has.
type Finding struct {
	File    string      `json:"file,omitempty"`
	Line    record.Line `json:"line,omitempty"`
	Message string      `json:"message,omitempty"`
}

// UnmarshalJSON also takes the message alone.
func (f *Finding) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &f.Message) == nil {
		return nil
	}
	type fields Finding
	return json.Unmarshal(data, (*fields)(f))
}

func (f *Finding) names(finding record.Finding) bool {
	filled := Finding{cmp.Or(f.File, finding.File), cmp.Or(f.Line, finding.Line), cmp.Or(f.Message, finding.Message)}
	return filled == Finding{finding.File, finding.Line, finding.Message}
}

// Validate refuses a line that decides nothing, or contradicts itself.
func (o *Override) Validate() error {
	isFixed := o.Outcome == record.Fixed
	switch {
	case o.URL == "" && o.ID == "":
		return errors.New(`an override needs the thread's "url"`)
	case o.Outcome != "" && (o.Outcome == record.Unknown || !slices.Contains(record.Outcomes, o.Outcome)):
		return fmt.Errorf(`field "outcome" must be one of %v, found %q`, record.Outcomes[:len(record.Outcomes)-1], o.Outcome)
	case o.Outcome != "" && o.Addressed != nil && *o.Addressed != isFixed:
		return errors.New(`"addressed" and "outcome" disagree: only "fixed" is addressed`)
	case (o.Finding == nil) != (o.SamePoint == nil):
		return errors.New(`"finding" and "same_point" go together`)
	case o.Finding != nil && *o.Finding == Finding{}:
		return errors.New(`"finding" needs a "file", "line" or "message"`)
	case *o == Override{URL: o.URL, ID: o.ID}:
		return errors.New(`an override needs "addressed", "outcome", "kind", "drop", or "finding" and "same_point"`)
	}
	return nil
}

// Set is the decisions of a file. The nil Set has none. It is safe for concurrent use.
type Set struct {
	// Lines are the overrides as they were read.
	Lines    []Override
	byThread map[string]*decisions
}

// decisions are those on one thread. Of two on one matter, the later stands.
type decisions struct {
	addressed *bool
	outcome   record.Outcome
	kind      string
	drop      bool
	credits   []Override
	used      atomic.Bool
}

// Read reads an overrides file.
func Read(objects iter.Seq2[stream.Object, error]) (*Set, error) {
	set := &Set{byThread: map[string]*decisions{}}
	for object, err := range objects {
		var line Override
		if err == nil {
			err = object.Decode(&line)
		}
		if err != nil {
			return nil, err
		}
		if misspelled := stream.MisspelledKeys[Override](stream.ParseFields(object.JSON)); len(misspelled) > 0 {
			return nil, object.Errorf("%s", misspelled[0])
		}
		set.add(line)
	}
	return set, nil
}

func (s *Set) add(line Override) {
	s.Lines = append(s.Lines, line)
	key := cmp.Or(line.URL, line.ID)
	if s.byThread[key] == nil {
		s.byThread[key] = &decisions{}
	}
	d := s.byThread[key]
	if line.Outcome != "" {
		line.Addressed = new(line.Outcome == record.Fixed)
	}
	if line.Addressed != nil {
		d.addressed, d.outcome = line.Addressed, line.Outcome
	}
	if line.Drop != nil {
		d.drop = *line.Drop
	}
	if line.Finding != nil {
		d.credits = append(d.credits, line)
	}
	d.kind = cmp.Or(line.Kind, d.kind)
}

// on returns the decisions on a thread, which are empty if there are none.
func (s *Set) on(url record.Optional, id string) *decisions {
	if s != nil {
		if d := cmp.Or(s.byThread[string(url)], s.byThread[id]); d != nil {
			d.used.Store(true)
			return d
		}
	}
	return &decisions{}
}

// Unused lists the threads that overrides name and that have not come by.
func (s *Set) Unused() []string {
	var unused []string
	if s == nil {
		return nil
	}
	for key, d := range s.byThread {
		if !d.used.Load() {
			unused = append(unused, key)
		}
	}
	slices.Sort(unused)
	return unused
}
