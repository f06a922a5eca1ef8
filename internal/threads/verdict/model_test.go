package verdict

import (
	"testing"

	"dokimi/internal/record"
	"dokimi/internal/threads/verdict/evidence"
)

// FuzzParse holds that any model which is accepted gives a probability.
func FuzzParseModel(f *testing.F) {
	f.Add(`{"version": 1, "weights": {"base_rate": 1, "lines_changed": 1000, "unchanged": -1000, "reply_wording": 2}, "wording": {"done": 1000}, "sure_above": 0.9}`)
	f.Fuzz(func(t *testing.T, content string) {
		m, err := ParseModel([]byte(content))
		if err != nil {
			return
		}
		thread := &record.Mined{
			Reviewer: "reviewer", Replies: []record.Reply{{Author: "author", Body: "Done, thanks."}},
		}
		p := m.Weigh(evidence.List{{Kind: evidence.LinesChanged}, {Kind: evidence.Unchanged}}, thread).Probability
		if isProbability := p >= 0 && p <= 1; !isProbability {
			t.Fatalf("%s gives %v", content, p)
		}
	})
}
