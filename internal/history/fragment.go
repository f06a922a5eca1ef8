package history

import (
	"math"
	"slices"
	"strings"

	"dokimi/internal/diff"
)

const (
	// fragmentSize is how many of a hunk's last rows are placed in a text.
	fragmentSize = 30
	// drift is how far lines may have shifted and still count as one place.
	drift = 12
)

// fragment is the last lines of a hunk or a passage, by which it is known in another version of its file.
type fragment struct {
	// rows have no line endings, and keys are their matchKeys.
	rows, keys []string
	// end is the line at which it is expected to end.
	end int
}

func newFragment(lines []string, end int) fragment {
	f := fragment{end: end}
	for _, line := range lines[max(len(lines)-fragmentSize, 0):] {
		row := diff.TrimEnding(line)
		f.rows, f.keys = append(f.rows, row), append(f.keys, matchKey(row))
	}
	return f
}

func fragmentOf(h diff.Hunk) fragment {
	var lines []string
	for _, row := range h.NewSide() {
		lines = append(lines, row.Text)
	}
	return newFragment(lines, h.LastLine())
}

// restoration is a text with a fragment put back into it: a guess at the
// version that the fragment was cut from.
type restoration struct {
	File *diff.File
	// Fragment is the lines that come from the fragment.
	Fragment diff.Range
	// Support is about the number of telling rows that the text still had,
	// with those near the fragment's end counting most. At 0 the place is a guess.
	Support float64
}

// restore finds where the fragment best fits in a later version of its
// file, and puts it there. A hunk does not show what followed the commented
// line, so the restored text is the later one from there on.
func (f fragment) restore(file *diff.File) restoration {
	later := file.Lines()
	end, support := f.editedEnd(later)
	window := endingAt(end, len(f.rows))
	if support > 0 {
		window = window.Grow(drift)
	}
	window = window.Intersect(later.All())
	candidates := later.Slice(window)
	twins := align(f.keys, candidates)

	// The fragment replaces the lines from its first twin to its last, and as
	// many before and after as it has rows without one.
	replaced := diff.Range{Start: max(window.Start, 1), End: max(window.End, window.Start, 1)}
	if first := slices.IndexFunc(twins, func(twin int) bool { return twin >= 0 }); first >= 0 {
		last := len(twins) - 1
		for twins[last] < 0 {
			last--
		}
		start, end := window.Start+twins[first]-first, window.Start+twins[last]+len(twins)-last
		replaced = diff.Range{Start: start, End: end}.Intersect(later.All())
	}
	replaced.Start = min(replaced.Start, len(later)+1)
	pieces := diff.Text{strings.TrimSuffix(file.Content(), file.From(replaced.Start))}
	for i, row := range f.rows {
		if twins[i] >= 0 && sameAsRecorded(candidates[twins[i]], row) {
			pieces = append(pieces, candidates[twins[i]])
		} else {
			pieces = append(pieces, row+"\n")
		}
	}
	pieces = slices.DeleteFunc(append(pieces, file.From(replaced.End)), func(piece string) bool { return piece == "" })
	for i := range len(pieces) - 1 {
		if !strings.HasSuffix(pieces[i], "\n") { // which only a file's last line may lack
			pieces[i] += "\n"
		}
	}
	place := diff.Range{Start: replaced.Start, End: replaced.Start + len(f.rows)}
	return restoration{diff.NewFile(pieces.String()), place, support}
}

// matchKey lets a line be recognised after a change of indentation.
func matchKey(line string) string { return strings.TrimSpace(recordedForm(line)) }

// exactEnd returns the line of text at which the fragment most likely ends, by its unedited rows.
func (f fragment) exactEnd(text diff.Text, expected int) (end int, support float64) {
	return elect(f.votes(placesOf(f.keys, text)), text.Clamp(expected), expected)
}

// editedEnd is exactEnd that allows for edits of the last rows.
func (f fragment) editedEnd(text diff.Text) (end int, support float64) {
	places := placesOf(f.keys, text)
	votes := f.votes(places)
	end, support = elect(votes, text.Clamp(f.end), f.end)
	// With a firm place, the edited rows are sought only there.
	const firm = 1.5
	sought := text.All()
	if support >= firm {
		sought = sought.Intersect(diff.Span(end, end).Grow(2 * drift))
	}
	exact := len(votes)
	for row := max(len(f.keys)-3, 0); row < len(f.keys); row++ {
		if key, below := f.keys[row], len(f.keys)-1-row; len(places[key]) == 0 && !diff.IsTrivial(key) {
			if line, likeness := mostAlike(key, text.Slice(sought)); likeness >= alike {
				votes = append(votes, vote{row, sought.Start - 1 + line + below, likeness * likeness * nearness(below)})
			}
		}
	}
	if len(votes) == exact {
		return end, support
	}
	return elect(votes, end, f.end)
}

// votes has each row that is found in a text vote for the end that its place implies.
func (f fragment) votes(places map[string][]int) (votes []vote) {
	const tooCommon = 50
	for row, key := range f.keys {
		found, below := places[key], len(f.keys)-1-row
		for _, line := range found[:min(len(found), tooCommon)] {
			votes = append(votes, vote{row, line + below, nearness(below) / math.Sqrt(float64(len(found)))})
		}
	}
	return votes
}

// vote is a row's opinion of where its fragment ends.
type vote struct {
	row, end int
	weight   float64
}

// elect returns the end with the most support, or fallback if there is no vote.
func elect(votes []vote, fallback, counted int) (end int, support float64) {
	end = fallback
	for _, candidate := range votes {
		// A row's best vote counts, for less the further it is from the candidate.
		var byRow [fragmentSize]float64
		for _, other := range votes {
			if apart := abs(other.end - candidate.end); apart <= drift {
				byRow[other.row] = max(byRow[other.row], other.weight*(1-float64(apart)/(2*drift)))
			}
		}
		total := 0.0
		for _, weight := range byRow {
			total += weight
		}
		if total > support || total == support && abs(candidate.end-counted) < abs(end-counted) {
			end, support = candidate.end, total
		}
	}
	return end, support
}

// placesOf returns the lines of text that have each key which is not trivial.
func placesOf(keys []string, text diff.Text) map[string][]int {
	places := make(map[string][]int, len(keys))
	for _, key := range keys {
		if !diff.IsTrivial(key) {
			places[key] = nil
		}
	}
	// Most lines are ruled out by their length. Only an odd key needs a line
	// to be put as a recording has it.
	var hasLength [256]bool
	toKey := strings.TrimSpace
	for key := range places {
		hasLength[byte(len(key))] = true
		if mayBeAltered(key) {
			toKey = matchKey
		}
	}
	for i, line := range text {
		key := toKey(line)
		if !hasLength[byte(len(key))] {
			continue
		}
		if found, wanted := places[key]; wanted {
			places[key] = append(found, i+1)
		}
	}
	return places
}

func nearness(rowsBelow int) float64 { return 1 / (1 + float64(rowsBelow)/4) }
