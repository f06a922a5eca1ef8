package run

import "fmt"

// Shard is one of several equal parts of a run.
type Shard struct{ index, count int }

// ParseShard reads I/N.
func ParseShard(spelled string) (Shard, error) {
	var s Shard
	_, err := fmt.Sscanf(spelled+"\n", "%d/%d\n", &s.index, &s.count)
	if err != nil || s.index < 1 || s.index > s.count {
		return s, fmt.Errorf("must be I/N with I from 1 to N, not %q", spelled)
	}
	return s, nil
}

// Has reports whether the call at a position, counted from 0, is this shard's.
func (s Shard) Has(position int) bool { return position%s.count == s.index-1 }
