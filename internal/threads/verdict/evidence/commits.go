package evidence

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"time"

	"dokimi/internal/git"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
)

// This file goes by when the later commits were made, and what they say.

// unix is 0 for a time that is unknown.
func unix(at record.Optional) int64 {
	t, err := time.Parse(time.RFC3339, string(at))
	if err != nil {
		return 0
	}
	return t.Unix()
}

// commitsSince returns the pull request's commits that were written after the thread.
func (t *Thread) commitsSince() ([]*git.Commit, error) {
	from := t.inPlace.From.Commit
	if t.inPlace.Restored {
		fork, err := t.pr.Fork(cmp.Or(t.pr.Head, t.pr.Merge))
		if err != nil || fork == "" {
			return nil, err
		}
		from = fork
	}
	commits, rewritten, err := t.pr.Since(from, t.pr.Final())
	if !rewritten && !t.inPlace.Restored {
		return commits, err
	}
	written := unix(t.thread.CreatedAt)
	return slices.DeleteFunc(slices.Clone(commits), func(c *git.Commit) bool {
		return written == 0 || c.AuthorTime < written
	}), err
}

var answersReview = regexp.MustCompile(`(?i)review|feedback|comments|suggestion|\bnits?\b|fixup|coderabbit|copilot`)

// observeCommit goes by the commit that changed the code at the thread.
func (t *Thread) observeCommit(at place) error {
	if at.answer.commit == "" {
		return nil
	}
	commits, err := t.commitsSince()
	before := slices.IndexFunc(commits, func(c *git.Commit) bool { return c.ID == at.answer.commit })
	if err != nil || before < 0 {
		return err
	}
	fix := commits[before]
	if at.fate == rewritten {
		soonness := 1 / (1 + float64(before)/3)
		t.noteDegree(ChangedNext, at.aimed(soonness), text.Count(before, "commit")+" before it")
	}
	if answersReview.MatchString(fix.Subject) {
		t.noteCommit(CommitAnswers, fix.ID, text.OneLine(fix.Subject, 80))
	}
	return t.observeBreadth(fix)
}

// observeBreadth notes a fixing commit that changes many files, and so may have touched these lines in passing.
func (t *Thread) observeBreadth(fix *git.Commit) error {
	const fewFiles, manyFiles = 4.0, 100.0
	files, known := t.breadths[fix.ID]
	if !known && len(fix.Parents) > 0 {
		changes, err := t.pr.Repo.Changes(fix.Parents[0], fix.ID)
		if err != nil {
			return readable(err)
		}
		files = len(changes)
		t.breadths[fix.ID] = files
	}
	t.noteDegree(BroadCommit, math.Log(float64(files)/fewFiles)/math.Log(manyFiles/fewFiles), text.Count(files, "file"))
	return nil
}
