package verdict

import (
	"slices"
	"strings"

	"dokimi/internal/diff"
	"dokimi/internal/history"
	"dokimi/internal/history/suggestion"
	"dokimi/internal/prose"
	"dokimi/internal/prose/text"
	"dokimi/internal/prose/words"
)

// maxOtherFiles is how many of a pull request's other files are searched.
const maxOtherFiles = 30

// delta is the text that some edits take away and bring.
type delta struct{ removed, added string }

func deltaOf(c *history.Change, edits diff.Edits) delta {
	return delta{edits.Removed(c.Before).String(), edits.Added(c.After).String()}
}

// shifted returns the names of which the edits change the number.
func (d delta) shifted(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return words.Count(d.removed, name) == words.Count(d.added, name)
	})
}

// echoed returns the stems that the edits bring in or take out.
func (d delta) echoed(stems []string) []string {
	if len(stems) == 0 {
		return nil
	}
	removed, added := prose.Stems(d.removed), prose.Stems(d.added)
	return slices.DeleteFunc(slices.Clone(stems), func(stem string) bool {
		_, had := slices.BinarySearch(removed, stem)
		_, has := slices.BinarySearch(added, stem)
		return had == has
	})
}

// fit counts the signs that some edits are what the comment asks for.
func (q *observer) fit(edits diff.Edits) int {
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
func (q *observer) observeContent() error {
	s := q.seen
	near := deltaOf(s.Change, q.near())
	if q.has(kindAnswersOther) && !q.has(kindLinesChanged, kindAddedBeside, kindChangedNearby) {
		near = delta{} // all of it belongs to another thread
	}
	if words := q.echoes(near); len(words) > 0 {
		q.note(kindWordsEchoed, list(words))
	}
	if names := near.shifted(words.Split(strings.Join(q.exchange.Code, " "))); len(names) > 0 {
		q.note(kindReplyNamesChanged, list(names))
	}
	if names := near.shifted(q.request.Names); len(names) > 0 {
		q.note(kindNamesChanged, list(names))
		return nil
	}
	// Further off, a common word would turn up by chance.
	telling := slices.DeleteFunc(slices.Clone(q.request.Names), func(name string) bool { return len(prose.Stems(name)) == 0 })
	if names := deltaOf(s.Change, q.edits).shifted(telling); len(names) > 0 {
		q.note(kindNamesElsewhere, list(names))
	}
	switch {
	case q.has(kindLinesChanged, kindFileDeleted, kindFileRenamed), s.Blind:
		return nil
	case s.Restored:
		q.observeBelow()
		return nil
	}
	return q.observeOtherFiles(telling)
}

// echoes returns the comment's words that a change brings or takes away, if they
// are more than a comment of its length would share by chance.
func (q *observer) echoes(d delta) []string {
	const wordsPerEcho = 20
	stems := d.echoed(q.request.Words)
	if len(stems) <= len(q.request.Words)/wordsPerEcho {
		return nil
	}
	var echoed []string
	for _, word := range words.Split(q.thread.Comment) {
		if slices.ContainsFunc(prose.Stems(word), func(stem string) bool { return slices.Contains(stems, stem) }) && !slices.Contains(echoed, word) {
			echoed = append(echoed, word)
		}
	}
	return echoed
}

// observeBelow looks, just below the thread in the merged file, for quoted code
// that its hunk lacks.
func (q *observer) observeBelow() {
	const reach, telling = 10, 6
	s := q.seen
	line, _ := s.Edits.Carry(s.Range.Last())
	above := diff.Squeeze(s.Before.Slice(diff.Range{Start: s.Range.End - reach, End: s.Range.End}).String())
	below := diff.Squeeze(s.After.Slice(diff.Range{Start: line + 1, End: line + 1 + reach}).String())
	fresh := slices.DeleteFunc(slices.Clone(q.request.Quotes), func(quote string) bool {
		quote = diff.Squeeze(quote)
		return len(quote) < telling || strings.Contains(above, quote) || !strings.Contains(below, quote)
	})
	if len(fresh) > 0 && !q.has(kindNamesElsewhere) {
		q.note(kindNamesElsewhere, list(fresh))
	}
}

func (q *observer) observeOtherFiles(names []string) error {
	// Reading them is dear, so do it only where it can change the verdict.
	unbacked := len(q.edits) == 0 && q.has(kindReplyDone, kindReplyPromised, kindReplyAgreed, kindResolved)
	seeksNames := len(names) > 0 && !q.has(kindNamesElsewhere)
	if !seeksNames && !q.request.Test && !unbacked || q.has(kindReplyDeclined, kindReplyDeferred, kindWithdrawn) {
		return nil
	}
	changes, partial, err := q.laterChanges()
	if err != nil {
		return err
	}
	anyChange := partial || len(q.edits) > 0
	for _, change := range changes {
		if q.request.Test && strings.Contains(strings.ToLower(change.To.Path), "test") &&
			len(change.Own.Added(change.After)) > len(change.Own.Removed(change.Before)) && !q.has(kindTestAdded) {
			q.note(kindTestAdded, change.To.Path)
		}
		if change.To.Path == q.seen.To.Path {
			continue
		}
		d := deltaOf(change, change.Own)
		anyChange = anyChange || !diff.SameButForSpace(d.removed, d.added)
		if shifted := d.shifted(names); len(shifted) > 0 && !q.has(kindNamesElsewhere) {
			q.note(kindNamesElsewhere, list(shifted)+" in "+change.To.Path)
		}
	}
	if !anyChange {
		q.note(kindNothingFollowed, "the later commits changed nothing of the pull request's own")
	}
	return nil
}

// laterChanges returns the files that the pull request edited after the thread's
// commit. Partial says that it did more: past the limit, or not to lines of text.
func (q *observer) laterChanges() (changes []*history.Change, partial bool, err error) {
	files, err := q.pr.ChangedSince(q.seen.From.Commit, q.pr.Final())
	for _, file := range files {
		if len(changes) == maxOtherFiles {
			return changes, true, nil
		}
		switch change, err := q.pr.ChangeInto(q.seen.From.Commit, file); {
		case err == nil && len(change.Edits) > 0:
			changes = append(changes, change)
		case err == nil, history.IsUnreadable(err):
			partial = true
		default:
			return nil, false, err
		}
	}
	return changes, partial, err
}

func list(words []string) string { return text.OneLine(strings.Join(words, ", "), 80) }
