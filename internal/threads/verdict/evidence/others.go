package evidence

import (
	"slices"
	"sort"

	"dokimi/internal/diff"
	"dokimi/internal/history/suggestion"
)

// answeredInstead returns another thread that the edits belong to: one that
// they are closer to or fit better, while nothing in them fits this one.
func (t *Thread) answeredInstead(edits diff.Edits) *Thread {
	if len(edits) == 0 {
		return nil
	}
	place := edits[0].New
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
		if t.fits(edits) {
			return nil
		}
		onTheirs, onOurs := len(theirs.Within(other.seen.Range, 0)) > 0, len(edits.Within(t.seen.Range, 0)) > 0
		isOneSmallEdit := len(edits) == 1 && edits[0].Old.Len() <= other.seen.Range.Len()
		isJustTheirs := onTheirs && isOneSmallEdit && other.seen.From == t.seen.From
		if onTheirs && !onOurs || (!onOurs || isJustTheirs) && other.fits(theirs) {
			return other
		}
	}
	return nil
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
	if _, echoed := d.changedWords().echo(t.terms); len(echoed) >= 2 || len(d.shifted(t.Request.Names)) > 0 {
		return true
	}
	return slices.ContainsFunc(t.Request.Suggestions, func(suggested string) bool {
		return suggestion.Progress(t.seen, edits, suggested) >= 0.5
	})
}
