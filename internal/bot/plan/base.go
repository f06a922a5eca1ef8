package plan

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"dokimi/internal/diff"
	"dokimi/internal/findings"
	"dokimi/internal/history"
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
func (p *planner) dateFindings(ctx context.Context) {
	if stored, found := p.StoredBase(p.base); found {
		// A newer tool, which the cache cannot always tell, finds more in files that nobody has touched.
		isSuspect := func(f *finding) bool { return f.age == notInBase && p.diff.files[f.File] == nil }
		if doubt := p.compareWithBase(stored); doubt == "" && !slices.ContainsFunc(p.findings, isSuspect) {
			return
		}
	}
	report, err := p.RunOnBase(ctx, p.base)
	if err != nil {
		report.Run = record.PartialRun(err.Error())
	}
	if doubt := p.compareWithBase(report); doubt != "" {
		p.warn("the tool's run on the base %s is not whole, so there the findings on added lines count: %s", p.base.Short(), doubt)
	}
}

// compareWithBase returns the reason, if the base's run leaves the age of some finding unknown.
func (p *planner) compareWithBase(report findings.Report) (doubt string) {
	paths, err := p.pr.Repo.Paths(p.base)
	if err != nil {
		return err.Error()
	}
	base := p.newRevision(p.base, paths)
	earlier, later := p.sightingsIn(base, report), make([]*sighting, len(p.findings))
	for i, f := range p.findings {
		later[i] = sightingOf(f.read.Finding, f.read.Headline, p.checked)
	}
	pairSightings(earlier, later)

	runDoubt := report.Run.Reason
	// Errors that are all still there hide no less at the head than they did in the base.
	if slices.ContainsFunc(earlier, func(s *sighting) bool { return s.isError && !s.paired }) {
		runDoubt = cmp.Or(runDoubt, report.Unproven)
	}
	fileDoubts := map[string]string{}
	for file, reason := range base.brokenFiles(report) {
		if change := base.follow(file, p.checked.commit); change != nil {
			fileDoubts[change.To.Path], p.brokenInBase[change.To.Path] = reason, true
		}
	}
	for i, f := range p.findings {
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
	// sentence is its rule and what it says, and code its line.
	sentence, code  string
	isError, paired bool
}

// measure matches a number that is no part of a name, as in "too long (91 > 88)" or "from line 12".
var measure = regexp.MustCompile(`\b\d+\b`)

func sightingOf(f record.Finding, headline string, in revision) *sighting {
	message, _, _ := strings.Cut(cmp.Or(headline, f.Message), "\n")
	return &sighting{
		file: f.File, span: diff.Span(f.Span()),
		sentence: f.Rule + " " + measure.ReplaceAllString(strings.ReplaceAll(message, f.File, ""), "0"),
		code:     diff.Squeeze(in.content(f.File).Slice(diff.Span(0, int(f.Line))).String()),
		isError:  record.SeverityRank(f.Severity) >= record.SeverityRank(record.Major) || f.Severity == "",
	}
}

// sightingsIn follows the base's findings through renames and edits.
func (p *planner) sightingsIn(base revision, report findings.Report) []*sighting {
	changes := map[string]*history.Change{}
	var all []*sighting
	for _, read := range report.Findings {
		base.locate(&read)
		s := sightingOf(read.Finding, read.Headline, base)
		all = append(all, s)
		change, isKnown := changes[s.file]
		if !isKnown {
			change = base.follow(s.file, p.checked.commit)
			changes[s.file] = change
		}
		if change != nil {
			s.file = change.To.Path
			s.carryThrough(change.Edits)
		}
	}
	return all
}

func (s *sighting) carryThrough(edits diff.Edits) {
	if s.span.Start == 0 {
		return
	}
	isOnTop := s.span.Start == 1
	s.span = edits.CarryRange(s.span)
	if isOnTop { // what is said of a file's first line stays on the first, whatever that is now
		s.span = diff.Range{Start: 1, End: max(s.span.End, 2)}
	}
}

// pairSightings gives each earlier finding at most one later, so that a copy of old debt is new.
func pairSightings(earlier, later []*sighting) {
	type key struct {
		file, sentence, code string
		line                 int
	}
	always := func(_, _ *sighting) bool { return true }
	inPlace := func(s *sighting) key {
		return key{file: s.file, sentence: s.sentence, code: s.code, line: s.span.Start}
	}
	inFile := func(s *sighting) key { return key{file: s.file, sentence: s.sentence, code: s.code} }
	onAnyCode := func(s *sighting) key { return key{file: s.file, sentence: s.sentence} }
	inAnyFile := func(s *sighting) key { return key{sentence: s.sentence, code: s.code} }

	pairBy(earlier, later, inPlace, always)
	pairBy(earlier, later, inFile, always)
	pairBy(earlier, later, onAnyCode, func(a, b *sighting) bool { return a.span.Intersect(b.span).Len() > 0 })
	pairBy(earlier, later, inAnyFile, func(a, _ *sighting) bool { return !diff.IsTrivial(a.code) })
}

// pairBy pairs the findings that are left, in the order of their lines, if they have one key and fit.
func pairBy[Key comparable](earlier, later []*sighting, keyOf func(*sighting) Key, fit func(a, b *sighting) bool) {
	waiting := map[Key][]*sighting{}
	for _, s := range unpaired(earlier) {
		waiting[keyOf(s)] = append(waiting[keyOf(s)], s)
	}
	for _, s := range unpaired(later) {
		queue := waiting[keyOf(s)]
		for len(queue) > 0 && !fit(queue[0], s) && queue[0].span.End <= s.span.Start {
			queue = queue[1:]
		}
		if len(queue) > 0 && fit(queue[0], s) {
			queue[0].paired, s.paired = true, true
			queue = queue[1:]
		}
		waiting[keyOf(s)] = queue
	}
}

func unpaired(all []*sighting) []*sighting {
	left := slices.DeleteFunc(slices.Clone(all), func(s *sighting) bool { return s.paired })
	slices.SortStableFunc(left, func(a, b *sighting) int { return a.span.Start - b.span.Start })
	return left
}
