package grade

import (
	"cmp"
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
	Strict bool
	// Format is as in findings.Reader.
	Format    string
	Overrides *overrides.Set
}

// Provisional is an answer graded offline. Finish completes it.
type Provisional struct {
	grading   record.Grading
	overrides *overrides.Set
	// contests are of the dropped comments too, so that a page knows what an undo brings back.
	contests []contest
}

// Grade scores an answer against its task as it is now.
func Grade(source *Source, answer record.Answer, options Options) Provisional {
	g := record.Grading{Window: source.Window, Source: source.origin()}
	threads := slices.Clone(source.Threads)
	for i, thread := range threads {
		threads[i].Code = source.Code(thread.File, diff.Span(thread.StartLine, thread.Line))
	}
	g.Gold, g.Dropped = options.Overrides.Gold(threads)
	found := []record.Finding{}
	switch report, warning, err := source.read(answer, options); {
	case answer.Error != "", errors.Is(err, findings.ErrFailedRun):
		g.Failure = record.FailureReviewer
	case err != nil:
		g.Failure = record.FailureNoFindings
	default:
		found, g.Partial, g.Warning = report.Records(), report.Gap(), warning
	}
	if options.Strict && g.Failure != record.FailureReviewer {
		g.Warning = source.lostByStrictness(answer, found)
	}
	metrics, matches := Score(g.Gold, found, source.Window)
	g.Findings, g.Metrics, g.Matches = found, &metrics, matches
	g.Chance = chance(g.Gold, source.changed, len(found), source.Window)
	return Provisional{g, options.Overrides, source.rank(threads, found)}
}

// Finish credits the findings that make a comment's point. The answers are those
// to its Questions, and there are none without a judge.
func (s Provisional) Finish(answers []judge.Answer[Choice]) record.Grading {
	g := s.grading
	g.PointsBy = record.ByText
	if len(answers) > 0 {
		g.PointsBy = record.ByJudge
	}
	g.Points = []record.Point{}
	for i, c := range s.contests {
		points := c.byText()
		switch {
		case len(answers) == 0:
		case answers[i].Err != nil:
			g.Unjudged++
			g.PointsBy, g.JudgeError = record.ByText, cmp.Or(g.JudgeError, answers[i].Err.Error())
		default:
			points = c.byJudge(answers[i].Value)
		}
		if len(points) > 0 {
			g.Points, g.SparePoints = append(g.Points, points[0]), append(g.SparePoints, points[1:]...)
		}
	}
	s.overrides.Credit(&g)
	hits := make([]float64, len(g.Gold))
	for i, thread := range g.Gold {
		if record.PointOn(g.Points, thread.ID) != nil {
			hits[i] = 1
		}
	}
	_, g.Metrics.RecallSamePoint = recalls(g.Gold, hits, 1)
	return g
}

// read returns an answer's findings. Unless strict, it puts right a path that has one reading, and warns
// of one that may mean a changed file and could not be put right.
func (s *Source) read(answer record.Answer, options Options) (report findings.Report, warning string, err error) {
	reader := findings.Reader{Roots: []string{answer.Workspace}, Strict: options.Strict, Format: options.Format}
	if report, err = reader.Read(answer.Answer); options.Strict {
		return report, "", err
	}
	paths := slices.Collect(maps.Keys(s.lines))
	for _, thread := range s.Threads {
		paths = append(paths, thread.File)
	}
	tree := findings.NewPartialTree(paths)
	for i := range report.Findings {
		finding := &report.Findings[i]
		finding.File, _ = tree.Find(*finding)
		if warning == "" && tree.MayMean(*finding) {
			warning = fmt.Sprintf("the path %q is of no changed file, though it may mean one", text.OneLine(finding.File, 200))
		}
	}
	return report, warning, err
}

// lostByStrictness describes the findings whose place only the other reading sees.
func (s *Source) lostByStrictness(answer record.Answer, strict []record.Finding) string {
	lenient, _, _ := s.read(answer, Options{}) // an answer that has no findings either way loses none
	lost := 0
	for i, finding := range lenient.Records() {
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
