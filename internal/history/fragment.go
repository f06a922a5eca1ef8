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

// restoration is a text with a hunk's new side put back into it: a guess at the
// version that the hunk was cut from.
type restoration struct {
	File *diff.File
	// Fragment is the lines that come from the hunk.
	Fragment diff.Range
	// Support is about the number of telling rows that the text still had,
	// with those near the hunk's end counting most. At 0 the place is a guess.
	Support float64
}

// restoreHunk finds where the hunk's new side best fits in a later version of its
// file, and puts it there. A hunk does not show what followed the commented
// line, so the restored text is the later one from there on.
func restoreHunk(h diff.Hunk, file *diff.File) restoration {
	later := file.Lines()
	rows, keys := fragment(h)
	end, support := bestEnd(keys, later, h.LastLine(), true)
	window := endingAt(end, len(rows)).Grow(drift).Intersect(later.All())
	if support == 0 {
		window = endingAt(end, len(rows)).Intersect(later.All())
	}
	candidates := later.Slice(window)
	twins := align(keys, candidates)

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
	restored := diff.Text{strings.TrimSuffix(file.Content(), file.From(replaced.Start))}
	for i, row := range rows {
		if twins[i] >= 0 && sameAsRecorded(candidates[twins[i]], row.Text) {
			restored = append(restored, candidates[twins[i]])
		} else {
			restored = append(restored, row.Text+"\n")
		}
	}
	// Only a file's last line may lack an ending.
	restored = append(restored, file.From(replaced.End))
	for i, piece := range restored {
		unended := piece != "" && !strings.HasSuffix(piece, "\n")
		if unended && slices.ContainsFunc(restored[i+1:], func(s string) bool { return s != "" }) {
			restored[i] += "\n"
		}
	}
	return restoration{
		diff.NewFile(restored.String()), diff.Range{Start: replaced.Start, End: replaced.Start + len(rows)}, support,
	}
}

// supportOf is a restoration's support, from unedited rows alone, at less cost.
func supportOf(h diff.Hunk, file *diff.File) float64 {
	_, keys := fragment(h)
	_, support := bestEnd(keys, file.Lines(), h.LastLine(), false)
	return support
}

func fragment(h diff.Hunk) (rows []diff.Row, keys []string) {
	rows = h.NewSide()
	rows = rows[max(len(rows)-fragmentSize, 0):]
	for _, row := range rows {
		keys = append(keys, matchKey(row.Text))
	}
	return rows, keys
}

// matchKey lets a line be recognised after a change of indentation.
func matchKey(line string) string { return strings.TrimSpace(recordedForm(line)) }

// bestEnd returns the line of text at which a fragment most likely ends. Each
// row found in the text votes for the end that its place implies.
func bestEnd(keys []string, text diff.Text, counted int, allowEdits bool) (end int, support float64) {
	places := placesOf(keys, text)
	const tooCommon = 50
	var votes []vote
	for row, key := range keys {
		found, below := places[key], len(keys)-1-row
		for _, line := range found[:min(len(found), tooCommon)] {
			votes = append(votes, vote{row, line + below, nearness(below) / math.Sqrt(float64(len(found)))})
		}
	}
	end, support = elect(votes, text.Clamp(counted), counted)
	if !allowEdits {
		return end, support
	}
	// The last rows may have been edited. With a firm place, they are sought only there.
	const firm = 1.5
	sought := text.All()
	if support >= firm {
		sought = sought.Intersect(diff.Span(end, end).Grow(2 * drift))
	}
	exact := len(votes)
	for row := max(len(keys)-3, 0); row < len(keys); row++ {
		if key, below := keys[row], len(keys)-1-row; len(places[key]) == 0 && !diff.IsTrivial(key) {
			if line, likeness := mostAlike(key, text.Slice(sought)); likeness >= alike {
				votes = append(votes, vote{row, sought.Start - 1 + line + below, likeness * likeness * nearness(below)})
			}
		}
	}
	if len(votes) == exact {
		return end, support
	}
	return elect(votes, end, counted)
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

// placeHunk returns the line of a text at which a hunk most likely ends, and the support for that.
func placeHunk(h diff.Hunk, text diff.Text) (end int, support float64) {
	_, keys := fragment(h)
	if len(text) == 0 {
		return 0, 0
	}
	return bestEnd(keys, text, len(text), false)
}

// mayBeIn is a quick test that some lines, less their indentation, have one of a hunk's telling rows.
func mayBeIn(h diff.Hunk, lines map[string]bool) bool {
	return slices.ContainsFunc(h.Rows, func(row diff.Row) bool {
		return lines[strings.TrimSpace(row.Text)] && !diff.IsTrivial(row.Text)
	})
}
