// Package overrides reads a person's decisions, and lays them over verdicts and
// grades. They beat every rule and judge.
package overrides

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"dokimi/internal/record"
)

// What a person can decide of a thread.
const (
	Addressed = "addressed"
	Kind      = "kind"
	Drop      = "drop"
	Credit    = "credit"
)

// Override is one line of an overrides file.
type Override struct {
	// URL names the thread. ID stands in where a recording has no URLs.
	URL string `json:"url,omitempty"`
	ID  string `json:"id,omitempty"`

	Addressed *bool          `json:"addressed,omitempty"`
	Outcome   record.Outcome `json:"outcome,omitempty"`
	// Was is the outcome that the person saw, which a judge may have given.
	Was  record.Outcome `json:"was,omitempty"`
	Kind string         `json:"kind,omitempty"`
	Drop *bool          `json:"drop,omitempty"`

	Finding   *Finding `json:"finding,omitempty"`
	SamePoint *bool    `json:"same_point,omitempty"`

	// Undo takes back the decision on one matter that Of names. With no Of, it takes back all
	// the earlier ones, and for a credit it goes with Finding.
	Undo string `json:"undo,omitempty"`
	Of   string `json:"of,omitempty"`
	// Name is by default a digest of the line.
	Name string `json:"name,omitempty"`
	// Page is only in stored files. An undo that has one spares the decisions that have another.
	Page string `json:"page,omitempty"`
	// At is when it was decided, as in RFC 3339.
	At string `json:"at,omitempty"`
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
	err := json.Unmarshal(data, (*fields)(f))
	f.File = strings.TrimPrefix(f.File, "./") // as a finding's own path is read
	return err
}

// Names reports whether it means a finding.
func (f *Finding) Names(finding record.Finding) bool {
	filled := Finding{cmp.Or(f.File, finding.File), cmp.Or(f.Line, finding.Line), cmp.Or(f.Message, finding.Message)}
	return filled == Finding{finding.File, finding.Line, finding.Message}
}

// Validate refuses a line that decides nothing, or contradicts itself.
func (o *Override) Validate() error {
	isFixed := o.Outcome == record.Fixed
	needsFinding := o.SamePoint != nil || o.Undo == Credit && o.Of == ""
	_, timeErr := time.Parse(time.RFC3339, o.At)
	switch {
	case o.URL == "" && o.ID == "":
		return errors.New(`an override needs the thread's "url"`)
	case o.At != "" && timeErr != nil:
		return fmt.Errorf(`field "at" must be a time such as 2026-01-31T12:00:00Z, found %q`, o.At)
	case o.Undo != "" && !slices.Contains([]string{Addressed, Kind, Drop, Credit}, o.Undo):
		return fmt.Errorf(`field "undo" must be addressed, kind, drop or credit, found %q`, o.Undo)
	case o.Outcome != "" && (o.Outcome == record.Unknown || !slices.Contains(record.Outcomes, o.Outcome)):
		return fmt.Errorf(`field "outcome" must be one of %v, found %q`,
			record.Outcomes[:len(record.Outcomes)-1], o.Outcome)
	case o.Outcome != "" && o.Addressed != nil && *o.Addressed != isFixed:
		return errors.New(`"addressed" and "outcome" disagree: only "fixed" is addressed`)
	case o.Of != "" && o.Undo == "":
		return errors.New(`"of" goes with "undo"`)
	case (o.Finding != nil) != needsFinding:
		return errors.New(`"finding" and "same_point" go together`)
	case o.Finding != nil && *o.Finding == Finding{}:
		return errors.New(`"finding" needs a "file", "line" or "message"`)
	case o.Undo == "" && len(o.matters()) == 0:
		return errors.New(`an override needs "addressed", "outcome", "kind", "drop", "undo", or "finding" and "same_point"`)
	}
	return nil
}

// matters lists what the line decides.
func (o Override) matters() []string {
	var matters []string
	if o.Addressed != nil || o.Outcome != "" {
		matters = append(matters, Addressed)
	}
	if o.Kind != "" {
		matters = append(matters, Kind)
	}
	if o.Drop != nil {
		matters = append(matters, Drop)
	}
	if o.SamePoint != nil {
		matters = append(matters, Credit)
	}
	return matters
}

func (o Override) drops() bool { return o.Drop != nil && *o.Drop }

func (o Override) thread() string { return cmp.Or(o.URL, o.ID) }

func (o Override) digest() string {
	encoded, _ := json.Marshal(o) // never fails
	return fmt.Sprintf("%.8x", sha256.Sum256(encoded))
}

// outcomeOver is the outcome that a decision on the verdict gives. A bare no keeps the reason, if there was one.
func (o Override) outcomeOver(before record.Outcome) record.Outcome {
	switch {
	case o.Outcome != "":
		return o.Outcome
	case *o.Addressed:
		return record.Fixed
	case before == "" || before == record.Fixed || before == record.Unknown:
		return record.Ignored
	}
	return before
}
