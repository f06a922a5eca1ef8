package verdict

import (
	"fmt"

	"dokimi/internal/diff"
	"dokimi/internal/history"
	"dokimi/internal/record"
	"dokimi/internal/threads/verdict/evidence"
)

// byWindow is the plain rule: a thread is addressed if its file changed within
// window lines of it, between its own commit and the merge.
func byWindow(pr *history.PR, thread *record.Thread, window int) (record.Verdict, error) {
	isAnchored := thread.Anchor != nil && thread.Anchor.Method == record.ByCommit
	if pr.Final() == "" || !isAnchored || pr.Present(thread.Commit) == "" {
		return unknown(evidence.CommitMissing, "the window rule needs the reviewed commit, and the merge commit or the head"), nil
	}
	followed, err := pr.FollowThread(thread, pr.Final())
	if err != nil {
		return record.Verdict{}, err
	}
	line := diff.Span(0, thread.Anchor.Line)
	verdict := record.NewVerdict(record.Ignored, record.Low, record.Evidence{Kind: evidence.Unchanged})
	for _, edit := range followed.Edits {
		distance := edit.Old.Distance(line)
		if edit.Old.Len() == 0 { // an insertion touches the lines on both its sides
			distance--
		}
		if distance <= window {
			verdict = record.NewVerdict(record.Fixed, record.Low, record.Evidence{
				Kind: evidence.ChangedNearby, Commit: string(pr.Final()),
				Detail: fmt.Sprintf("%d lines away", max(distance, 0)),
			})
			break
		}
	}
	verdict.Code = evidence.ExcerptOf(followed)
	return verdict, nil
}
