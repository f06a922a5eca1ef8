package evidence

import (
	"slices"
	"sort"

	"dokimi/internal/diff"
)

// isAnothers reports whether an edit belongs to another thread: one
// that it is closer to or fits better, while nothing in it fits this one.
func (t *Thread) isAnothers(edit diff.Edit) bool {
	place := edit.New
	for _, other := range t.neighbours(t.seen.To.Path, place) {
		if other == t {
			continue
		}
		// The other thread may be on another commit, so only the merged side compares.
		theirs := slices.Clone(other.edits.Within(other.seen.Range, shownAbove))
		theirs = slices.DeleteFunc(theirs, func(edit diff.Edit) bool {
			return edit.New != place && edit.New.Distance(place) > 0
		})
		if len(theirs) == 0 {
			continue
		}
		onTheirs := len(theirs.Within(other.seen.Range, 0)) > 0
		isTheirs := onTheirs || other.fits(theirs)
		if edit.Old.Distance(t.seen.Range) == 0 { // on this thread's lines too, so it takes more
			isJustTheirs := onTheirs && edit.Old.Len() <= other.seen.Range.Len() && other.seen.From == t.seen.From
			isTheirs = isJustTheirs && other.fits(theirs)
		}
		if isTheirs {
			return !t.fits(diff.Edits{edit})
		}
	}
	return false
}

// answersTwin reports whether some merged lines replace those of another thread that
// asks for the same names. One request that is made of two places needs a fix in each.
func (t *Thread) answersTwin(file string, place diff.Range, names []string) bool {
	if len(names) == 0 {
		return false
	}
	isThere := func(edit diff.Edit) bool { return edit.New.Distance(place) == 0 }
	for _, other := range t.neighbours(file, place) {
		if other == t || !other.asksForAll(names) {
			continue
		}
		onTheirLines := other.edits.Within(other.seen.Range, 0)
		if slices.ContainsFunc(onTheirLines, isThere) {
			return true
		}
	}
	return false
}

func (t *Thread) asksForAll(names []string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return !slices.Contains(t.Request.Names, name) })
}

// neighbours returns the threads whose merged place is closest to some lines of a file.
func (t *Thread) neighbours(file string, place diff.Range) []*Thread {
	const eitherSide = 6
	inFile := t.byFile[file]
	at := sort.Search(len(inFile), func(i int) bool { return inFile[i].mergedLine() >= place.Start })
	return inFile[max(at-eitherSide, 0):min(at+eitherSide, len(inFile))]
}

// fits reports whether anything in some edits is what the comment asks for.
func (t *Thread) fits(edits diff.Edits) bool {
	d := deltaOf(t.seen.Change, edits)
	_, echoed := d.changedWords().echo(t.terms())
	if len(echoed) >= 2 || len(d.shifted(t.Request.Names)) > 0 {
		return true
	}
	return slices.ContainsFunc(t.Request.Suggestions, func(suggested string) bool {
		return t.seen.SuggestionProgress(edits, suggested) >= 0.5
	})
}
