package evidence

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"dokimi/internal/git"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
)

// This file goes by when the later commits were made, and what they say.

// reviewRound is about how long an author works on one round of review, in seconds.
const reviewRound = 12 * 60 * 60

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

// observeCommits reports whether a commit's message has the comment's words.
func (t *Thread) observeCommits(at place) (bool, error) {
	commits, err := t.commitsSince()
	if err != nil {
		return false, err
	}
	const looked = 10
	telling := commits[:min(len(commits), looked)]
	if i := slices.IndexFunc(commits, func(c *git.Commit) bool { return c.ID == at.commit }); i >= 0 {
		t.observeTiming(at, commits[:i], commits[i])
		telling = commits[i : i+1]
		if err := t.observeBreadth(commits[i]); err != nil {
			return false, err
		}
		if answersReview.MatchString(commits[i].Subject) {
			t.noteCommit(CommitAnswers, at.commit, text.OneLine(commits[i].Subject, 80))
		}
	}
	terms := slices.Concat(t.terms, termsOf(strings.Join(t.Request.Names, " ")))
	best, subject := 0.0, ""
	for _, commit := range telling {
		lines, err := t.logOf(commit.ID)
		if err != nil {
			return false, err
		}
		for _, line := range lines {
			if degree, echoed := line.echo(terms); degree > best && len(echoed) > 1 {
				best, subject = degree, commit.Subject
			}
		}
	}
	return t.noteDegree(CommitEchoes, best, text.OneLine(subject, 80)), nil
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

// logOf returns the stems of each line of a commit's message. One that answers
// a review has a line for each point.
func (p *pullRequest) logOf(commit git.ID) ([]stems, error) {
	const maxBytes = 8 << 10
	if lines, known := p.logs[commit]; known {
		return lines, nil
	}
	message, err := p.pr.Repo.Message(commit)
	var lines []stems
	for line := range strings.Lines(text.Cut(message, maxBytes)) {
		lines = append(lines, stemsOf(line))
	}
	p.logs[commit] = lines
	return lines, err
}

// observeTiming notes whether a commit was made as the thread was being
// discussed, or only after other work.
func (t *Thread) observeTiming(at place, earlier []*git.Commit, fix *git.Commit) {
	if at.fate == rewritten {
		soonness := 1 / (1 + float64(len(earlier))/3)
		t.noteDegree(ChangedNext, at.aimed(soonness), text.Count(len(earlier), "commit")+" before it")
	}
	if unix(t.thread.CreatedAt) == 0 {
		return
	}
	made, spoken := fix.AuthorTime, []int64{unix(t.thread.CreatedAt)}
	for _, reply := range t.thread.Replies {
		spoken = append(spoken, unix(reply.CreatedAt))
	}
	// A reply often comes a little after the commit that it tells of.
	isClose := func(said int64) bool { return made > said-reviewRound/4 && made < said+reviewRound }
	isBetween := func(c *git.Commit) bool {
		return c.AuthorTime > slices.Max(spoken) && c.AuthorTime < made-reviewRound
	}
	if slices.ContainsFunc(spoken, isClose) {
		t.noteDegree(ChangedPromptly, at.aimed(1), "")
	} else if slices.ContainsFunc(earlier, isBetween) {
		t.note(ChangedLate, "")
	}
}
