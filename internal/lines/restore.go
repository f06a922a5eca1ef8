package lines

import (
	"math"
	"slices"
	"strings"
)

const (
	// fragmentSize is how many of a hunk's last rows are placed in a text.
	fragmentSize = 30
	// drift is how far lines may have shifted and still count as one place.
	drift = 12
)

// Restoration is a text with a hunk's new side put back into it: a guess at the
// version that the hunk was cut from.
type Restoration struct {
	File *File
	// Fragment is the lines that come from the hunk.
	Fragment Range
	// Support is about the number of telling rows that the text still had,
	// with those near the hunk's end counting most. At 0 the place is a guess.
	Support float64
}

// Restore finds where the hunk's new side best fits in a later version of its
// file, and puts it there. A hunk does not show what followed the commented
// line, so the restored text is the later one from there on.
func (h Hunk) Restore(file *File) Restoration {
	later := file.Lines()
	rows, keys := h.fragment()
	end, support := bestEnd(keys, later, h.LastLine(), true)
	window := Range{end + 1 - len(rows), end + 1}.Grow(drift).Intersect(later.All())
	if support == 0 {
		window = Range{end + 1 - len(rows), end + 1}.Intersect(later.All())
	}
	candidates := later.Slice(window)
	twins := align(keys, candidates)

	// The fragment replaces the lines from its first twin to its last, and as
	// many before and after as it has rows without one.
	replaced := Range{max(window.Start, 1), max(window.End, window.Start, 1)}
	if first := slices.IndexFunc(twins, func(twin int) bool { return twin >= 0 }); first >= 0 {
		last := len(twins) - 1
		for twins[last] < 0 {
			last--
		}
		replaced = Range{window.Start + twins[first] - first, window.Start + twins[last] + len(twins) - last}.Intersect(later.All())
	}
	replaced.Start = min(replaced.Start, len(later)+1)
	restored := Text{strings.TrimSuffix(file.content, file.from(replaced.Start))}
	for i, row := range rows {
		if twins[i] >= 0 && SameAsRecorded(candidates[twins[i]], row.Text) {
			restored = append(restored, candidates[twins[i]])
		} else {
			restored = append(restored, row.Text+"\n")
		}
	}
	// Only a file's last line may lack an ending.
	restored = append(restored, file.from(replaced.End))
	for i, piece := range restored {
		if piece != "" && !strings.HasSuffix(piece, "\n") && slices.ContainsFunc(restored[i+1:], func(s string) bool { return s != "" }) {
			restored[i] += "\n"
		}
	}
	return Restoration{NewFile(restored.String()), Range{replaced.Start, replaced.Start + len(rows)}, support}
}

// Support is a Restoration's support, from unedited rows alone, at less cost.
func (h Hunk) Support(file *File) float64 {
	_, keys := h.fragment()
	_, support := bestEnd(keys, file.Lines(), h.LastLine(), false)
	return support
}

func (h Hunk) fragment() (rows []Row, keys []string) {
	rows = h.NewSide()
	rows = rows[max(len(rows)-fragmentSize, 0):]
	for _, row := range rows {
		keys = append(keys, matchKey(row.Text))
	}
	return rows, keys
}

// matchKey lets a line be recognised after a change of indentation.
func matchKey(line string) string {
	if !isPlain(TrimEnding(line)) {
		line = asRecorded(line)
	}
	return strings.TrimSpace(line)
}

// bestEnd returns the line of text at which a fragment most likely ends. Each
// row found in the text votes for the end that its place implies.
func bestEnd(keys []string, text Text, counted int, allowEdits bool) (end int, support float64) {
	places := placesOf(keys, text)
	const tooCommon = 50
	var votes []vote
	for row, key := range keys {
		found, below := places[key], len(keys)-1-row
		for _, line := range found[:min(len(found), tooCommon)] {
			votes = append(votes, vote{row, line + below, nearness(below) / math.Sqrt(float64(len(found)))})
		}
	}
	if end, support = elect(votes, text.Clamp(counted), counted); !allowEdits {
		return end, support
	}
	// The last rows may have been edited. With a firm place, they are sought only there.
	const firm = 1.5
	sought := text.All()
	if support >= firm {
		sought = sought.Intersect(Span(end, end).Grow(2 * drift))
	}
	exact := len(votes)
	for row := max(len(keys)-3, 0); row < len(keys); row++ {
		if key, below := keys[row], len(keys)-1-row; len(places[key]) == 0 && !IsTrivial(key) {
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
func placesOf(keys []string, text Text) map[string][]int {
	places := make(map[string][]int, len(keys))
	for _, key := range keys {
		if !IsTrivial(key) {
			places[key] = nil
		}
	}
	// Most lines are ruled out by their length. Only an odd key needs a line
	// to be put as a recording has it.
	var hasLength [256]bool
	toKey := strings.TrimSpace
	for key := range places {
		if hasLength[byte(len(key))] = true; !isPlain(key) || strings.Contains(key, "^") {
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

// alike is the similarity from which a line is taken for an edit of another.
const alike = 0.6

// mostAlike returns the line of text that shares the most tokens with line.
func mostAlike(line string, text Text) (best int, likeness float64) {
	tokens := Tokens(line)
	if len(tokens) < 4 {
		return 0, 0
	}
	// A line is only worth splitting if it has two of the longest words.
	longest, buffer := slices.Clone(tokens), []string(nil)
	slices.SortStableFunc(longest, func(a, b string) int { return len(b) - len(a) })
	for i, candidate := range text {
		if 3*len(candidate) > len(line) && holdsEnough(candidate, longest[:4]) {
			buffer = appendTokens(buffer[:0], candidate)
			if similarity := Similarity(tokens, buffer); similarity > likeness {
				best, likeness = i+1, similarity
			}
		}
	}
	return best, likeness
}

func holdsEnough(line string, words []string) bool {
	held := 0
	for i, word := range words {
		if held+len(words)-i < 2 {
			break
		} else if strings.Contains(line, word) {
			held++
		}
	}
	return held >= 2
}

// align pairs rows with candidate lines, in order, so that the pairs are as
// alike as can be. It returns each row's index among the candidates, or -1.
func align(keys []string, candidates Text) []int {
	const gapCost = 0.02 // so that of two equal lines the nearer is taken
	rowTokens, candidateKeys, candidateTokens := make([][]string, len(keys)), make([]string, len(candidates)), make([][]string, len(candidates))
	for i, key := range keys {
		rowTokens[i] = Tokens(key)
	}
	for j, line := range candidates {
		candidateKeys[j] = matchKey(line)
		candidateTokens[j] = Tokens(line)
	}
	gain := func(i, j int) float64 {
		switch same := keys[i] == candidateKeys[j]; {
		case same && IsTrivial(keys[i]):
			return 0.1
		case same:
			return 1
		case IsTrivial(keys[i]) || slices.Contains(candidateKeys, keys[i]):
			return 0
		}
		if similarity := Similarity(rowTokens[i], candidateTokens[j]); similarity >= alike {
			return similarity * 0.8
		}
		return 0
	}
	type link struct {
		row, candidate int
		score          float64
		previous       int
	}
	var links []link
	best := -1
	for i := range keys {
		for j := range candidates {
			worth := gain(i, j)
			if worth == 0 {
				continue
			}
			next := link{i, j, worth, -1}
			for k, earlier := range links {
				score := earlier.score + worth - gapCost*float64(abs(j-earlier.candidate-(i-earlier.row)))
				if earlier.row < i && earlier.candidate < j && score > next.score {
					next.score, next.previous = score, k
				}
			}
			if links = append(links, next); best < 0 || next.score > links[best].score {
				best = len(links) - 1
			}
		}
	}
	twins := slices.Repeat([]int{-1}, len(keys))
	for k := best; k >= 0; k = links[k].previous {
		twins[links[k].row] = links[k].candidate
	}
	return twins
}
