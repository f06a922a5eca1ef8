package evidence

import (
	"math"
	"slices"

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
	change *history.Change
	pieces []piece
}

// piece is one edit, read once for all threads.
type piece struct {
	diff.Edit
	delta
	changed stems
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
	file := laterFile{path: change.To.Path, change: change}
	for _, edit := range change.Own[:min(len(change.Own), maxPieces)] {
		d := deltaOf(change, diff.Edits{edit})
		file.pieces = append(file.pieces, piece{edit, d, d.changedWords()})
	}
	return file
}

// relatedPiece is an edit away from the thread that shares names or words with it.
type relatedPiece struct {
	path   string
	change *history.Change
	piece
	nameDegree, wordDegree float64
	// budget is how much of it a judge is shown, if that is more than usual.
	budget int
}

func (r relatedPiece) degree() float64 { return r.nameDegree + r.wordDegree }

func (t *Thread) relatedPieces(work *laterWork) []relatedPiece {
	// Further off, a common word would turn up by chance.
	names := slices.DeleteFunc(t.allNames(), func(name string) bool {
		const shortest, rare = 3, 5.5
		isRare := func(t term) bool { return t.rarity >= rare }
		return len(name) < shortest || !words.IsIdentifier(name) && !slices.ContainsFunc(termsOf(name), isRare)
	})
	var (
		pieces []relatedPiece
		all    int
	)
	for _, file := range work.files {
		all += len(file.pieces)
		for _, p := range file.pieces {
			if file.path == t.inPlace.To.Path && p.Old.Distance(t.inPlace.Range) <= t.window {
				continue
			}
			shifted := p.shifted(names)
			r := relatedPiece{path: file.path, change: file.change, piece: p}
			r.wordDegree, _ = p.changed.echo(t.terms())
			r.nameDegree = math.Sqrt(float64(len(shifted)) / float64(max(len(names), 1)))
			if r.degree() > 0 && !t.answersTwin(file.path, p.New, shifted) {
				pieces = append(pieces, r)
			}
		}
	}
	// The best of many is good by chance.
	const few = 8
	discount := 1 / (1 + math.Log(max(float64(all)/few, 1))/3)
	for i := range pieces {
		pieces[i].nameDegree *= discount
		pieces[i].wordDegree *= discount
	}
	return pieces
}
