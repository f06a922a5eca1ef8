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
	"dokimi/internal/record"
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
	path string
	// isLayout says that its edits change only white space.
	isLayout bool
	change   *history.Change
	pieces   []piece
	grew     bool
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
	whole := deltaOf(change, change.Own)
	file := laterFile{path: change.To.Path, change: change, isLayout: diff.SameButForSpace(whole.removed, whole.added)}
	growth := 0
	for i, edit := range change.Own {
		growth += edit.New.Len() - edit.Old.Len()
		if i < maxPieces {
			d := deltaOf(change, diff.Edits{edit})
			file.pieces = append(file.pieces, piece{edit, d, d.changedWords()})
		}
	}
	file.grew = growth > 0
	return file
}

// relation is how much the changes away from a thread have to do with it.
type relation int

const (
	unrelated relation = iota
	// faint is what chance would give.
	faint
	related
)

func (t *Thread) observeElsewhere(at place) (relation, error) {
	s := t.seen
	if s.Restored || at.fate.isChange() {
		return unrelated, nil
	}
	work, err := t.workSince(s.From.Commit)
	if err != nil {
		return related, readable(err) // since nothing shows that they are not
	}
	found, anyChange := unrelated, work.partial || len(t.inPlace.Own) > 0
	for _, file := range work.files {
		anyChange = anyChange || !file.isLayout
		if t.Request.Test && file.grew && found != related && strings.Contains(strings.ToLower(file.path), "test") {
			found = related
			t.noteChange(TestAdded, 1, "", file.path, excerptOfEdit(file.change, file.pieces[0].Edit))
		}
	}
	if !anyChange {
		t.note(NothingFollowed, "the later commits changed nothing of the pull request's own")
	}
	if work.partial && at.fate == untouched || len(t.namedPieces(work)) > 0 && len(t.inPlace.Own) == 0 {
		found = related
	}
	return max(found, t.observeRelated(at, work)), nil
}

// observeRelated notes the changes that share the most names, and the most words, with the thread.
func (t *Thread) observeRelated(at place, work *laterWork) relation {
	pieces := t.relatedPieces(work)
	if at.fate == movedAway { // of course the lines bring their own names along
		commented := diff.Squeeze(t.inPlace.Before.Slice(t.inPlace.Range).String())
		pieces = slices.DeleteFunc(pieces, func(r relatedPiece) bool {
			return strings.Contains(diff.Squeeze(r.added), commented)
		})
	}
	if len(pieces) == 0 {
		return unrelated
	}
	byNames := slices.MaxFunc(pieces, func(a, b relatedPiece) int { return cmp.Compare(a.nameDegree, b.nameDegree) })
	byWords := slices.MaxFunc(pieces, func(a, b relatedPiece) int { return cmp.Compare(a.wordDegree, b.wordDegree) })
	hasNames := t.noteChange(NamesElsewhere, byNames.nameDegree, "",
		list(byNames.names)+" in "+byNames.path, byNames.excerpt())
	wordsChange := byWords.excerpt()
	if hasNames && byWords.change == byNames.change && byWords.Edit == byNames.Edit {
		wordsChange = nil
	}
	hasWords := t.noteChange(EchoedElsewhere, byWords.wordDegree, "",
		list(byWords.words)+" in "+byWords.path, wordsChange)
	const telling = 0.25
	switch {
	case max(byNames.nameDegree, byWords.wordDegree) >= telling:
		return related
	case hasNames || hasWords:
		return faint
	}
	return unrelated
}

// relatedPiece is an edit away from the thread that shares names or words with it.
type relatedPiece struct {
	path   string
	change *history.Change
	piece
	names, words           []string
	nameDegree, wordDegree float64
	// budget is how much of it a judge is shown, if that is more than usual.
	budget int
}

func (r relatedPiece) excerpt() *record.Excerpt { return excerptOfEdit(r.change, r.Edit) }

func (r relatedPiece) degree() float64 { return r.nameDegree + r.wordDegree }

func (t *Thread) relatedPieces(work *laterWork) []relatedPiece {
	// Further off, a common word would turn up by chance.
	names := slices.Concat(t.Request.Names, words.Split(strings.Join(t.Exchange.Code, " ")))
	names = slices.DeleteFunc(names, func(name string) bool {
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
			r := relatedPiece{path: file.path, change: file.change, piece: p, names: p.shifted(names)}
			r.wordDegree, r.words = p.changed.echo(t.terms)
			r.nameDegree = math.Sqrt(float64(len(r.names)) / float64(max(len(names), 1)))
			if r.nameDegree+r.wordDegree > 0 && !t.answersTwin(file.path, p.New, r.names) {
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
