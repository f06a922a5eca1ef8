package prepare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"dokimi/internal/diff"
	"dokimi/internal/git"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
	"dokimi/internal/replay/grade"
	"dokimi/internal/replay/run/workspace"
	"dokimi/internal/replay/taskdir"
	"dokimi/internal/stream"
)

// Check examines the task in dir. It returns the task with its patch applied, which is of use only if it is sound.
func Check(repo *git.Repo, dir string) (record.Check, *workspace.Source) {
	c := checker{repo: repo, Check: record.NewCheck(dir)}
	if err := c.run(); err != nil {
		for problem := range strings.SplitSeq(err.Error(), "\n") {
			c.Fail("%s", problem)
		}
	}
	return c.Check, c.source
}

type checker struct {
	record.Check
	repo   *git.Repo
	source *workspace.Source
}

func (c *checker) warn(format string, args ...any) {
	c.Warnings = append(c.Warnings, fmt.Sprintf(format, args...))
}

// run returns the problem that keeps it from looking further.
func (c *checker) run() error {
	task, err := taskdir.Load(c.Dir)
	if err != nil {
		return err
	}
	c.Warnings = append(c.Warnings, task.MisspelledKeys()...)
	if task.ID != c.Task {
		c.Fail("the id %q is not the directory's name", task.ID)
	}
	seen := map[string]bool{}
	for _, thread := range task.Threads {
		if seen[thread.ID] {
			c.Fail("the gold id %q is used twice", thread.ID)
		}
		seen[thread.ID] = true
	}
	if err := c.scores(task); err != nil {
		return err
	}
	source, err := workspace.Open(c.repo, task)
	if err != nil {
		return err
	}
	c.source = source
	if i := slices.IndexFunc(source.Missing, task.Scope().IsGuidance); i >= 0 {
		c.warn("it cannot be run under %s, since the clone lacks %s of the base", workspace.ArmRaw, source.Missing[i])
	}
	if len(source.Missing) > 0 {
		c.warn("the workspace is built without %s of the base that the clone lacks, such as %s",
			text.Count(len(source.Missing), "file"), source.Missing[0])
	}
	for _, thread := range task.Threads {
		if err := c.goldLine(source, thread); err != nil {
			c.Fail("gold %s: %v", thread.ID, err)
		}
	}
	return c.reviewedTree(source)
}

// scores grades an empty and a perfect answer.
func (c *checker) scores(task *taskdir.Task) error {
	var perfect []record.Finding
	for _, thread := range task.Threads {
		perfect = append(perfect, record.Finding{File: thread.File, Line: record.Line(thread.Line)})
	}
	empty, high := score(task, nil), score(task, perfect)
	best, err := task.Score.Max.Float64()
	switch {
	case !high.Exists():
		return fmt.Errorf("score.metric %q is none that the grader gives", task.Score.Metric)
	case empty.Num >= best:
		c.Fail("an empty answer scores %v, which is not below score.max", empty.Num)
	case high.Num < best:
		c.Fail("one finding on each anchor scores %v, which is below score.max", high.Num)
	}
	return err
}

// score is the task's own metric of an answer. A null one counts as 0.
func score(task *taskdir.Task, answer []record.Finding) gjson.Result {
	metrics, _ := grade.Score(task.Threads, answer, task.Window)
	metrics.RecallSamePoint = metrics.RecallAddressed // a perfect answer makes each point too
	byName, _ := stream.FieldsOf(metrics)             // numbers never fail
	byName.Set("recall_all", byName.Get("recall"))    // its name in the format's own harness
	return gjson.ParseBytes(byName.Get(task.Score.Metric))
}

func (c *checker) goldLine(source *workspace.Source, thread record.GoldThread) error {
	if source.Task.Scope().Covers(thread.File) {
		return fmt.Errorf("%s is a guidance or evaluation file, which an arm removes or replaces", thread.File)
	}
	entry, err := c.repo.Lookup(source.Patched, thread.File)
	if err != nil {
		return err
	}
	if !entry.IsBlob() {
		return fmt.Errorf("the reviewed revision has no file %s", thread.File)
	}
	content, err := c.repo.Blob(entry.ID)
	if err != nil {
		return fmt.Errorf("%s: %w", thread.File, err)
	}
	if length := diff.NewFile(content).Len(); thread.Line > length {
		return fmt.Errorf("%s has no line %d: it ends at line %d", thread.File, thread.Line, length)
	}
	return nil
}

func (c *checker) reviewedTree(source *workspace.Source) error {
	task := source.Task
	commit := git.ParseID(task.ReviewedCommit)
	if commit == "" {
		return nil
	}
	if !c.repo.HasCommit(commit) {
		c.warn("the clone lacks the reviewed commit %s, so the patch is not compared with it", commit.Short())
		return nil
	}
	reviewed, err := c.repo.TreeOf(commit)
	if err != nil {
		return err
	}
	differences, err := c.repo.TreeChanges(source.Patched, reviewed)
	for _, difference := range differences {
		asInJSON := string([]rune(difference.Path)) // which replaces the bytes that are no UTF-8
		if !task.Scope().Covers(difference.Path) && !slices.Contains(task.LeftOutFiles, asInJSON) {
			return fmt.Errorf("the patch does not give the reviewed tree: %s differs", difference.Path)
		}
	}
	return err
}
