package marker

import (
	"encoding/json"
	"strings"
)

const opening, closing = "<!-- dokimi:v1 ", " -->"

// Marker is the hidden last line of a posted comment. Add fields; never change
// the meaning of one.
type Marker struct {
	// Key tells whether an action has been carried out.
	Key  string `json:"key"`
	Rule string `json:"rule,omitempty"`
	// Fixed is set on the reply that acknowledges a fix. Closed adds that the
	// thread had been resolved, so that if it is open, a person reopened it.
	Fixed  bool `json:"fixed,omitempty"`
	Closed bool `json:"closed,omitempty"`
	// Seen says where the fix was seen. Back is set on the reply that takes an acknowledgement back.
	Seen Seen `json:"seen,omitempty"`
	Back bool `json:"back,omitempty"`
	// Name tells apart the tools that post as one account.
	Name string `json:"name,omitempty"`
	// Dir is the working directory of the job that posted it, "." at the root. Earlier markers have none.
	Dir string `json:"dir,omitempty"`
	// Message and Code are the Digests of a finding's message and of its line.
	// Above counts the lines from that line down to the comment's.
	Message string `json:"message,omitempty"`
	Code    string `json:"code,omitempty"`
	Above   int    `json:"above,omitempty"`
	// Replaces counts the lines that its last block of code is to replace, on a forge that has no suggestions.
	Replaces int `json:"replaces,omitempty"`
	// Severity is the finding's.
	Severity string `json:"severity,omitempty"`
	// Summary marks the one comment that lists what has no inline place.
	Summary bool `json:"summary,omitempty"`
}

// Append ends a body with the marker.
func (m Marker) Append(body string) string {
	encoded, _ := json.Marshal(m) // never fails, and escapes ">"
	return body + "\n\n" + opening + strings.ReplaceAll(string(encoded), "--", `-\u002d`) + closing
}

// Parse returns the marker that ends a body, and the body without it. A marker
// that is quoted, or stands anywhere else, is only text.
func Parse(body string) (m Marker, rest string, ok bool) {
	trimmed := strings.TrimRight(body, " \r\n")
	start := strings.LastIndexByte(trimmed, '\n') + 1
	encoded, opened := strings.CutPrefix(trimmed[start:], opening)
	encoded, closed := strings.CutSuffix(encoded, closing)
	if !opened || !closed || json.Unmarshal([]byte(encoded), &m) != nil {
		return Marker{}, body, false
	}
	return m, strings.TrimRight(trimmed[:start], "\r\n"), true
}

// Seen is where a fix was seen. The earliest markers do not say.
type Seen string

// The places.
const (
	SeenOnLines   Seen = "lines"
	SeenNearby    Seen = "nearby"
	SeenElsewhere Seen = "elsewhere"
)
