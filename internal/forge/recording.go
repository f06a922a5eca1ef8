package forge

import (
	"fmt"
	"os"
	"time"

	"dokimi/internal/record"
)

// The types of dokimi-record's records: a PullRequest for each, and then an End.
const (
	TypeRecording = "recording"
	TypeEnd       = "recording_end"
)

// End closes a recording, and shows whether it is whole.
type End struct {
	Type  string `json:"type"`
	Error string `json:"error,omitempty"`
	// Forbidden says that it failed for want of a token or a permission.
	Forbidden bool `json:"forbidden,omitempty"`
}

// Entry is a pull request of a recording.
type Entry struct {
	Key record.PRKey
	// MergedAt is zero if the recording does not say.
	MergedAt time.Time
	// Load is safe for concurrent use.
	Load func() (PullRequest, error)
}

// Spool holds a recording on disk, so that memory does not grow with it.
type Spool struct {
	file *os.File
	size int64
}

// Span is a place in a spool.
type Span struct{ offset, length int64 }

// NewSpool makes an empty spool.
func NewSpool() (*Spool, error) {
	file, err := os.CreateTemp("", "dokimi-spool-")
	if err != nil {
		return nil, err
	}
	_ = os.Remove(file.Name()) // where an open file can be removed, even a kill leaves nothing
	return &Spool{file: file}, nil
}

// Add stores a text.
func (s *Spool) Add(data string) (Span, error) {
	span := Span{s.size, int64(len(data))}
	s.size += span.length
	if _, err := s.file.WriteString(data); err != nil {
		return span, fmt.Errorf("spooling the recording: %w; free some space or set TMPDIR", err)
	}
	return span, nil
}

// At returns a stored text.
func (s *Spool) At(span Span) ([]byte, error) {
	data := make([]byte, span.length)
	_, err := s.file.ReadAt(data, span.offset)
	return data, err
}

// Close removes the spool.
func (s *Spool) Close() error {
	err := s.file.Close()
	_ = os.Remove(s.file.Name()) // gone already, except on Windows
	return err
}
