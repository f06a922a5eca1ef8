package plan

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"dokimi/internal/diff"
	"dokimi/internal/findings"
	"dokimi/internal/prose/words"
	"dokimi/internal/record"
)

// This file tells the findings that a change brought from those that its base has.

// age is what the base shows of a finding.
type age int

const (
	unknownAge age = iota
	// inBase is shown by any run on the base, and notInBase only by a whole one.
	inBase
	notInBase
)

// dateFindings sets the age of each finding.
func (co *checkout) dateFindings(ctx context.Context, all []*finding, options Options) {
	if stored, found := options.StoredBase(co.base.ID); found {
		// A newer tool, which the cache cannot always tell, finds more in files that nobody has touched.
		isSuspect := func(f *finding) bool { return f.age == notInBase && !co.diff.changes(f.File) }
		if doubt := co.compareWithBase(all, stored); doubt == "" && !slices.ContainsFunc(all, isSuspect) {
			return
		}
	}
	report, err := options.RunOnBase(ctx, co.base.ID)
	if err != nil {
		report.Run = record.PartialRun(err.Error())
	}
	co.baseDoubt = co.compareWithBase(all, report)
}

// compareWithBase returns the reason, if the base's run leaves the age of some finding unknown.
func (co *checkout) compareWithBase(all []*finding, report findings.Report) (doubt string) {
	if err := co.base.locate(report, co.tool.Dir, nil); err != nil {
		return err.Error()
	}
	earlier, later := co.sightingsInBase(report), make([]*sighting, len(all))
	for i, f := range all {
		later[i] = sightingOf(f.read, co.checked)
		later[i].isEdited = f.isAdded
	}
	pairSightings(earlier, later)

	runDoubt := report.Run.Reason
	// Errors that are all still there hide no less at the head than they did in the base.
	if slices.ContainsFunc(earlier, func(s *sighting) bool { return s.isError && !s.paired }) {
		runDoubt = cmp.Or(runDoubt, report.Unproven)
	}
	fileDoubts := map[string]string{}
	for _, broken := range report.Broken {
		if file, _ := co.base.follow(broken.File, co.checked); file != "" {
			fileDoubts[file] = broken.Message
		}
	}
	for file := range co.broken {
		co.broken[file] = fileDoubts[file] != ""
	}
	for i, f := range all {
		switch reason := cmp.Or(runDoubt, fileDoubts[f.read.File]); {
		case later[i].paired:
			f.age = inBase
		case reason == "":
			f.age = notInBase
		default:
			f.age, doubt = unknownAge, reason
		}
	}
	return doubt
}

// sighting is a finding of either run, in the paths and lines of the later.
type sighting struct {
	file string
	span diff.Range
	// sentence is its rule and what it says. code is its line and the next.
	sentence string
	code     diff.Text
	// isEdited says that the change takes its line away, or brings it.
	isEdited, isError, paired bool
}

// lines returns the first lines of its code, white space aside.
func (s *sighting) lines(n int) string { return diff.Squeeze(s.code.Slice(diff.Span(1, n)).String()) }

func (s *sighting) words() []string { return words.Split(s.code.Slice(diff.Span(1, 1)).String()) }

// mayBeEditOf reports whether a finding is where an earlier one was, on a line that has half its words in common with that one's.
func (s *sighting) mayBeEditOf(earlier *sighting) bool {
	if s.span.Intersect(earlier.span).Len() == 0 {
		return false
	}
	now, then := words.NewBag(s.words()), words.NewBag(earlier.words())
	shared := now.Size() - now.Minus(then).Size()
	isOnWholeFile := max(s.span.Start, earlier.span.Start) <= 1
	return isOnWholeFile || 2*shared >= min(now.Size(), then.Size())
}

// measure matches a number that is no part of a name, as in "too long (91 > 88)" or "from line 12".
var measure = regexp.MustCompile(`\b\d+\b`)

func sightingOf(f *findings.Finding, in revision) *sighting {
	message, _, _ := strings.Cut(cmp.Or(f.Headline, f.Message), "\n")
	s := &sighting{
		file: f.File, span: diff.Span(f.Span()),
		sentence: f.Rule + " " + measure.ReplaceAllString(strings.ReplaceAll(message, f.File, ""), "0"),
		isError:  record.SeverityRank(f.Severity) >= record.SeverityRank(record.Major) || f.Severity == "",
	}
	if f.Line > 0 {
		s.code = in.content(f.File).Slice(diff.Span(int(f.Line), int(f.Line)+1))
	}
	return s
}

// sightingsInBase follows the base's findings through renames and edits.
func (co *checkout) sightingsInBase(report findings.Report) (all []*sighting) {
	var from, to string
	var edits diff.Edits
	for _, read := range report.Findings {
		if read.File != from { // a tool most often reports file by file
			from = read.File
			to, edits = co.base.follow(from, co.checked)
		}
		s := sightingOf(&read, co.base)
		s.file = cmp.Or(to, from)
		s.isEdited = to == "" || len(edits.Within(s.span, 0)) > 0
		if carried := edits.CarryRange(s.span); s.span.Start > 1 {
			s.span = carried
		} else if s.span.Start == 1 { // what is said of a file's first line stays on the first, whatever that is now
			s.span.End = max(carried.End, 2)
		}
		all = append(all, s)
	}
	return all
}

// pairSightings gives each earlier finding at most one later, so that a copy of old debt is new.
func pairSightings(earlier, later []*sighting) {
	type key struct {
		file, sentence, code string
		line                 int
	}
	always := func(_, _ *sighting) bool { return true }
	inPlace := func(s *sighting) key {
		return key{file: s.file, sentence: s.sentence, code: s.lines(1), line: s.span.Start}
	}
	inFile := func(s *sighting) key { return key{file: s.file, sentence: s.sentence, code: s.lines(1)} }
	onAnyCode := func(s *sighting) key { return key{file: s.file, sentence: s.sentence} }
	inAnyFile := func(s *sighting) key {
		if len(s.words()) < 2 { // such as "except:", which any file may have
			return key{sentence: s.sentence, code: s.lines(2)}
		}
		return key{sentence: s.sentence, code: s.lines(1)}
	}

	pairBy(earlier, later, inPlace, always)
	// Of two equal lines that both stay where they are, neither has moved.
	pairBy(edited(earlier), later, inFile, always)
	pairBy(earlier, edited(later), inFile, always)
	pairBy(earlier, later, onAnyCode, (*sighting).mayBeEditOf)
	pairBy(edited(earlier), later, inAnyFile, func(s, _ *sighting) bool { return !diff.IsTrivial(s.lines(2)) })
}

func edited(all []*sighting) []*sighting {
	return slices.DeleteFunc(slices.Clone(all), func(s *sighting) bool { return !s.isEdited })
}

// pairBy pairs the findings that are left, in the order of their lines, if they have one key and fit.
func pairBy[Key comparable](earlier, later []*sighting, keyOf func(*sighting) Key, fit func(s, earlier *sighting) bool) {
	waiting := groupBy(unpaired(earlier), keyOf)
	for _, s := range unpaired(later) {
		queue := waiting[keyOf(s)]
		isPassed := func(other *sighting) bool { return other.span.End <= s.span.Start && !fit(s, other) }
		for len(queue) > 0 && (queue[0].paired || isPassed(queue[0])) {
			queue = queue[1:]
		}
		// A bound keeps the work on a flood in one rewritten passage linear.
		for _, other := range queue[:min(len(queue), maxCompared)] {
			if !other.paired && fit(s, other) {
				other.paired, s.paired = true, true
				break
			}
		}
		waiting[keyOf(s)] = queue
	}
}

func unpaired(all []*sighting) []*sighting {
	left := slices.DeleteFunc(slices.Clone(all), func(s *sighting) bool { return s.paired })
	slices.SortStableFunc(left, func(a, b *sighting) int { return a.span.Start - b.span.Start })
	return left
}

func groupBy[T any, Key comparable](all []T, keyOf func(T) Key) map[Key][]T {
	groups := map[Key][]T{}
	for _, item := range all {
		key := keyOf(item)
		groups[key] = append(groups[key], item)
	}
	return groups
}
