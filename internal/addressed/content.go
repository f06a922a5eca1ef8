package addressed

import (
	"slices"
	"strings"

	"dokimi/internal/conversation"
	"dokimi/internal/history"
	"dokimi/internal/lines"
	"dokimi/internal/suggestion"
	"dokimi/internal/text"
)

// maxOtherFiles is how many of a pull request's other files are searched.
const maxOtherFiles = 30

// delta is the text that some edits take away and bring.
type delta struct{ removed, added string }

func deltaOf(c *history.Change, edits lines.Edits) delta {
	return delta{edits.Removed(c.Before).String(), edits.Added(c.After).String()}
}

// shifted returns the names of which the edits change the number.
func (d delta) shifted(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return lines.CountWord(d.removed, name) == lines.CountWord(d.added, name)
	})
}

// echoed returns the stems that the edits bring and had not.
func (d delta) echoed(stems []string) []string {
	if len(stems) == 0 {
		return nil
	}
	removed, added := conversation.Stems(d.removed), conversation.Stems(d.added)
	return slices.DeleteFunc(slices.Clone(stems), func(stem string) bool {
		_, had := slices.BinarySearch(removed, stem)
		_, has := slices.BinarySearch(added, stem)
		return had == has
	})
}

// fit counts the signs that some edits are what the comment asks for.
func (q *inquiry) fit(edits lines.Edits) int {
	d := deltaOf(q.seen.Change, edits)
	n := len(d.shifted(q.request.Names)) + len(d.echoed(q.request.Words))/2
	for _, suggested := range q.request.Suggestions {
		if suggestion.Progress(q.seen, edits, suggested) >= 0.5 {
			n++
		}
	}
	return n
}

// observeContent notes whether what changed is what the comment speaks of.
func (q *inquiry) observeContent() error {
	s := q.seen
	near := deltaOf(s.Change, q.near())
	block := deltaOf(s.Change, q.edits.Within(s.Range, sameBlock))
	telling := slices.DeleteFunc(slices.Clone(q.request.Names), func(name string) bool { return len(conversation.Stems(name)) == 0 })
	if names := near.shifted(q.request.Names); len(names) > 0 {
		q.note(kindNamesChanged, list(names))
	} else if names := block.shifted(telling); len(names) > 0 {
		q.note("x_names_block", list(names))
	} else if names := deltaOf(s.Change, q.edits).shifted(telling); len(names) > 0 {
		q.note("x_names_file", list(names))
	} else if len(q.near()) > 0 && len(telling) > 0 {
		q.note("x_names_not", "")
	}
	if words := near.echoed(q.request.Words); len(words) > 0 {
		q.note(kindWordsEchoed, list(words))
	} else if words := block.echoed(q.request.Words); len(words) > 1 {
		q.note("x_words_block", list(words))
	}
	if len(near.shifted(lines.Words(strings.Join(q.exchange.Names, " ")))) > 0 {
		q.note("x_reply_names", "")
	}
	if q.request.Comment && hasComment(block.added) {
		q.note("x_comment_added", "")
	}
	if q.has(kindLinesChanged, kindFileDeleted) {
		return nil
	}
	if s.Restored {
		return q.observeBelow(telling)
	}
	return q.observeOtherFiles(telling)
}

func hasComment(code string) bool {
	return slices.ContainsFunc([]string{"# ", "//", "/*", " * ", `"""`, "-- "}, func(mark string) bool { return strings.Contains(code, mark) })
}

// observeBelow looks for names that the hunk lacks in the merged code around the thread.
func (q *inquiry) observeBelow(names []string) error {
	s := q.seen
	if s.Blind {
		return nil
	}
	line, _ := s.Edits.Carry(s.Range.Last())
	below := s.After.Slice(lines.Range{Start: line + 1, End: line + 1 + 10}).String()
	fresh := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return lines.CountWord(string(q.thread.Hunk), name) > 0 || lines.CountWord(below, name) == 0
	})
	if len(fresh) > 0 {
		q.note("x_names_below", list(fresh))
	}
	return nil
}

func (q *inquiry) observeOtherFiles(names []string) error {
	if len(names) == 0 && !q.request.Test {
		return nil
	}
	changes, err := q.pr.OwnChanges(q.seen.From.Commit, q.pr.Final(), maxOtherFiles)
	if err != nil {
		return err
	}
	for _, change := range changes {
		if q.request.Test && strings.Contains(strings.ToLower(change.To.Path), "test") &&
			len(change.Own.Added(change.After)) > len(change.Own.Removed(change.Before)) && !q.has(kindTestAdded) {
			q.note(kindTestAdded, change.To.Path)
		}
		if change.To.Path == q.seen.To.Path || q.has(kindNamesElsewhere) {
			continue
		}
		if shifted := deltaOf(change, change.Own).shifted(names); len(shifted) > 0 {
			q.note(kindNamesElsewhere, list(shifted)+" in "+change.To.Path)
		}
	}
	return nil
}

func list(words []string) string { return text.OneLine(strings.Join(words, ", "), 80) }
