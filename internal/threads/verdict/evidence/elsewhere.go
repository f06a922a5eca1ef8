package evidence

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"dokimi/internal/diff"
	"dokimi/internal/git"
	"dokimi/internal/history"
	"dokimi/internal/prose/words"
)

// This file looks for a fix away from the thread: further off in its file, or in another.

// maxOtherFiles is how many of a pull request's files are searched.
const maxOtherFiles = 30

// laterWork is what the pull request changed after one reviewed commit.
type laterWork struct {
	files []laterFile
	// partial says that it did more: past the limit, or not to lines of text.
	partial bool
}

type laterFile struct {
	path   string
	whole  delta
	pieces []piece
	grew   bool
}

// piece is one edit, read once for all threads.
type piece struct {
	diff.Edit
	delta
	news news
}

func (p *pullRequest) workSince(commit git.ID) (*laterWork, error) {
	if work := p.later[commit]; work != nil {
		return work, nil
	}
	files, err := p.pr.ChangedSince(commit, p.pr.Final())
	if err != nil {
		return nil, err
	}
	work := &laterWork{}
	for _, file := range files {
		if len(work.files) == maxOtherFiles {
			work.partial = true
			break
		}
		switch change, err := p.pr.ChangeInto(commit, file); {
		case err == nil && len(change.Edits) > 0:
			work.files = append(work.files, readLater(change))
		case err == nil, history.IsUnreadable(err):
			work.partial = true
		default:
			return nil, err
		}
	}
	p.later[commit] = work
	return work, nil
}

func readLater(change *history.Change) laterFile {
	const maxPieces = 60
	file := laterFile{path: change.To.Path, whole: deltaOf(change, change.Own)}
	growth := 0
	for i, edit := range change.Own {
		growth += edit.New.Len() - edit.Old.Len()
		if i < maxPieces {
			d := deltaOf(change, diff.Edits{edit})
			file.pieces = append(file.pieces, piece{edit, d, d.news()})
		}
	}
	file.grew = growth > 0
	return file
}

func (t *Thread) observeElsewhere() error {
	s := t.seen
	if s.Restored || t.has(LinesChanged, FileDeleted, FileRenamed) {
		return nil
	}
	work, err := t.workSince(s.From.Commit)
	if err != nil {
		return readable(err)
	}
	anyChange := work.partial || len(t.inPlace.Own) > 0
	for _, file := range work.files {
		anyChange = anyChange || !diff.SameButForSpace(file.whole.removed, file.whole.added)
		if t.Request.Test && file.grew && strings.Contains(strings.ToLower(file.path), "test") {
			t.note(TestAdded, file.path)
		}
	}
	if !anyChange {
		t.note(NothingFollowed, "the later commits changed nothing of the pull request's own")
	}
	related := t.relatedPieces(work)
	if len(related) == 0 {
		return nil
	}
	byNames := slices.MaxFunc(related, func(a, b relatedPiece) int { return cmp.Compare(a.nameDegree, b.nameDegree) })
	t.noteDegree(NamesElsewhere, byNames.nameDegree, list(byNames.names)+" in "+byNames.path)
	byWords := slices.MaxFunc(related, func(a, b relatedPiece) int { return cmp.Compare(a.wordDegree, b.wordDegree) })
	t.noteDegree(EchoedElsewhere, byWords.wordDegree, list(byWords.words)+" in "+byWords.path)
	return nil
}

// relatedPiece is an edit away from the thread that shares names or words with it.
type relatedPiece struct {
	path string
	piece
	names, words           []string
	nameDegree, wordDegree float64
	// budget is how much of it a judge is shown, if that is more than usual.
	budget int
}

func (r relatedPiece) degree() float64 { return r.nameDegree + r.wordDegree }

func (t *Thread) relatedPieces(work *laterWork) []relatedPiece {
	// Further off, a common word would turn up by chance.
	names := slices.DeleteFunc(slices.Concat(t.Request.Names, words.Split(strings.Join(t.exchange.Code, " "))), func(name string) bool {
		const shortest, rare = 3, 5.5
		return len(name) < shortest || !words.IsIdentifier(name) && !slices.ContainsFunc(termsOf(name), func(t term) bool { return t.rarity >= rare })
	})
	var (
		related []relatedPiece
		all     int
	)
	for _, file := range work.files {
		all += len(file.pieces)
		for _, p := range file.pieces {
			if file.path == t.inPlace.To.Path && p.Old.Distance(t.inPlace.Range) <= t.window {
				continue
			}
			r := relatedPiece{path: file.path, piece: p, names: p.shifted(names)}
			r.wordDegree, r.words = p.news.echo(t.terms)
			r.nameDegree = math.Sqrt(float64(len(r.names)) / float64(max(len(names), 1)))
			if r.nameDegree+r.wordDegree > 0 && !t.answersTwin(file.path, p.New, r.names) {
				related = append(related, r)
			}
		}
	}
	// The best of many is good by chance.
	const few = 8
	discount := 1 / (1 + math.Log(max(float64(all)/few, 1))/3)
	for i := range related {
		related[i].nameDegree *= discount
		related[i].wordDegree *= discount
	}
	return related
}
