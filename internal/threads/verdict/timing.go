package verdict

import (
	"slices"
	"time"

	"dokimi/internal/git"
	"dokimi/internal/record"
)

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

// observeTiming notes whether a commit was made as the thread was being
// discussed, or only after other work.
func (q *observer) observeTiming(id git.ID) error {
	// A bot comments on each push, so the next one always comes soon after.
	if q.seen.Restored || q.thread.Bot || unix(q.thread.CreatedAt) == 0 {
		return nil
	}
	steps, err := q.pr.Steps(q.seen.From.Commit, q.pr.Final())
	at := slices.IndexFunc(steps, func(step *git.Commit) bool { return step.ID == id })
	if at < 0 {
		return err
	}
	made, spoken := steps[at].AuthorTime, []int64{unix(q.thread.CreatedAt)}
	for _, reply := range q.thread.Replies {
		spoken = append(spoken, unix(reply.CreatedAt))
	}
	// A reply often comes a little after the commit that it tells of.
	if slices.ContainsFunc(spoken, func(t int64) bool { return made > t-reviewRound/4 && made < t+reviewRound }) {
		q.note(kindChangedPromptly, "")
	} else if slices.ContainsFunc(steps[:at], func(step *git.Commit) bool {
		return step.AuthorTime > slices.Max(spoken) && step.AuthorTime < made-reviewRound
	}) {
		q.note(kindChangedLate, "")
	}
	return nil
}
