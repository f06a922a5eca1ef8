package grade

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"dokimi/internal/diff"
	"dokimi/internal/findings"
	"dokimi/internal/judge"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
	"dokimi/internal/threads/overrides"
)

// Options are the same for all answers.
type Options struct {
	// Strict reads an answer only as the task format's own grader does.
	Strict    bool
	Overrides *overrides.Set
}

// Sheet is an answer graded offline. Finish completes it.
type Sheet struct {
	grading   record.Grading
	overrides *overrides.Set
	// ranked holds, for each comment, the findings that say something, the likeliest first.
	ranked [][]scored
}

// Grade scores an answer against its task as it is now.
func Grade(source *Source, answer record.Answer, options Options) Sheet {
	g := record.Grading{Window: source.Window, Source: source.origin()}
	g.Gold, g.Dropped = options.Overrides.Gold(source.Threads)
	for i, thread := range g.Gold {
		g.Gold[i].Code = source.code(thread.File, diff.Span(thread.StartLine, thread.Line))
	}
	found, err := source.read(answer, options.Strict)
	switch {
	case answer.Error != "", errors.Is(err, findings.ErrFailedRun):
		found, g.Failure = []record.Finding{}, record.FailureReviewer
	case err != nil:
		g.Failure = record.FailureNoFindings
	}
	if options.Strict && g.Failure != record.FailureReviewer {
		g.Warning = source.lostByStrictness(answer, found)
	}
	metrics, matches := Score(g.Gold, found, source.Window)
	g.Findings, g.Metrics, g.Matches = found, &metrics, matches
	g.Chance = chance(g.Gold, source.changed, len(found), source.Window)
	return Sheet{g, options.Overrides, source.rank(g.Gold, found)}
}

// Finish credits the findings that make a comment's point. The answers are those
// to the sheet's Questions, and judged says whether there was a judge.
func (s Sheet) Finish(answers []judge.Answer[Choice], judged bool) record.Grading {
	g := s.grading
	g.PointsBy = record.ByText
	if judged {
		g.PointsBy = record.ByJudge
	}
	var points []record.Point
	for t, ranked := range s.ranked {
		if len(ranked) == 0 {
			continue
		}
		point, made := ranked[0].point(g.Gold[t], record.ByText), ranked[0].isSame()
		if judged && answers[0].Err != nil {
			g.Unjudged++
		} else if judged {
			point, made = answers[0].Value.point(g.Gold[t], ranked)
		}
		if judged {
			answers = answers[1:]
		}
		if made {
			points = append(points, point)
		}
	}
	g.Points = s.overrides.Points(g.Gold, g.Findings, points)
	metrics := *g.Metrics
	metrics.RecallSamePoint = recallSamePoint(g.Gold, g.Points)
	g.Metrics = &metrics
	return g
}

func recallSamePoint(gold []record.GoldThread, points []record.Point) *float64 {
	hits := 0.0
	for _, thread := range gold {
		if thread.Addressed && slices.ContainsFunc(points, func(p record.Point) bool { return p.Thread == thread.ID }) {
			hits++
		}
	}
	_, addressed := recalls(gold, 0, hits)
	return addressed
}

// read returns an answer's findings. Unless strict, it puts right a path that has one reading.
func (s *Source) read(answer record.Answer, strict bool) ([]record.Finding, error) {
	read, err := findings.Reader{Roots: []string{answer.Workspace}, Strict: strict}.Read(answer.Answer)
	if strict {
		return read.Records(), err
	}
	paths := slices.Collect(maps.Keys(s.lines))
	for _, thread := range s.Threads {
		paths = append(paths, thread.File)
	}
	tree := findings.NewPartialTree(paths)
	for i, finding := range read.Findings {
		read.Findings[i].File, _ = tree.Find(finding)
	}
	return read.Records(), err
}

// lostByStrictness describes the findings whose place only the other reading sees.
func (s *Source) lostByStrictness(answer record.Answer, strict []record.Finding) string {
	lenient, _ := s.read(answer, false) // an answer that has no findings either way loses none
	lost := 0
	for i, finding := range lenient {
		if i >= len(strict) || finding.File != strict[i].File || finding.Line != strict[i].Line {
			lost++
		}
	}
	if lost == 0 {
		return ""
	}
	return fmt.Sprintf(`the place of %s is not read, as it is not a "file" and a "line" in a fenced block; --answer-format auto reads it`,
		text.Count(lost, "finding"))
}
