package grade

import (
	"regexp"
	"strconv"

	"dokimi/internal/diff"
	"dokimi/internal/match"
	"dokimi/internal/record"
)

// Pairs sets each comment of a task beside each finding, by their positions.
func (s *Source) Pairs(gold []record.GoldThread, found []record.Finding) [][]match.Pair {
	texts, places := make([]*match.Text, len(found)), make([][]diff.Range, len(found))
	for i, finding := range found {
		span := diff.Span(finding.Span())
		texts[i] = match.Prepare(match.Remark{
			Message: finding.Message, Suggestion: finding.Suggestion,
			Rule: finding.Rule, Code: s.Code(finding.File, span),
		})
		places[i] = append(linesNamed(finding.Message), span)
	}
	pairs := make([][]match.Pair, len(gold))
	for t, thread := range gold {
		span := diff.Span(thread.StartLine, thread.Line)
		comment := match.Prepare(match.Remark{
			Message: thread.Comment, Code: s.Code(thread.File, span), Change: s.words,
		})
		for f, finding := range found {
			pair := match.Pair{
				A: comment, B: texts[f], Lines: places[f][0].Distance(span), OtherFile: finding.File != thread.File,
			}
			for _, place := range places[f] {
				pair.Lines = min(pair.Lines, place.Distance(span))
			}
			pairs[t] = append(pairs[t], pair)
		}
	}
	return pairs
}

var (
	lineList  = regexp.MustCompile(`(?i)\b(?:lines?|applies to:)((?:,? (?:and )?\d{1,6}(?:[-–]\d{1,6})?)+)`)
	lineRange = regexp.MustCompile(`(\d+)(?:[-–](\d+))?`)
)

// linesNamed returns the first few places that a message lists, as in "also lines 12 and 40-42".
func linesNamed(message string) []diff.Range {
	const mostPlaces, longest = 8, 20
	var places []diff.Range
	for _, list := range lineList.FindAllStringSubmatch(message, mostPlaces) {
		for _, item := range lineRange.FindAllStringSubmatch(list[1], mostPlaces-len(places)) {
			first, _ := strconv.Atoi(item[1]) // the pattern admits only digits
			last, _ := strconv.Atoi(item[2])
			places = append(places, diff.Span(first, min(max(first, last), first+longest)))
		}
	}
	return places
}
