package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"dokimi/internal/bot/marker"
	"dokimi/internal/diff"
	"dokimi/internal/diff/unified"
	"dokimi/internal/git"
	"dokimi/internal/history"
	"dokimi/internal/record"
	"dokimi/internal/replay/task/guidance"
)

// commentable is the hunks of a pull request's diff, on whose lines GitHub
// takes a comment.
type commentable struct{ hunks []hunk }

type hunk struct {
	path, side string
	lines      diff.Range
}

func readCommentable(pr *history.PR, head string) (*commentable, error) {
	if pr.Head != git.ParseID(head) {
		return nil, fmt.Errorf("the head %s is %w", head, git.ErrMissing)
	}
	fork, err := pr.Fork(pr.Head)
	if err != nil {
		return nil, err
	}
	if fork == "" {
		return nil, fmt.Errorf("the pull request's base is %w, so its diff is unknown; fetch the base branch with its history", git.ErrMissing)
	}
	// An empty scope leaves out only what the clone lacks.
	_, missing, err := guidance.Scope{}.Split(pr.Repo, fork, pr.Head)
	if err != nil {
		return nil, err
	}
	patch, err := pr.Repo.Patch(fork, pr.Head, missing, false)
	if err != nil {
		return nil, err
	}
	var c commentable
	for _, file := range unified.ParsePatch(patch) {
		for _, h := range file.Hunks {
			if h.New.Len() > 0 {
				c.hunks = append(c.hunks, hunk{file.Path, record.SideRight, h.New})
			} else {
				c.hunks = append(c.hunks, hunk{file.Path, record.SideLeft, h.Old})
			}
		}
	}
	return &c, nil
}

// comment places a finding on the diff. It fails only if the diff has no line.
func (c *commentable) comment(finding record.Finding, target record.Target) (record.Action, bool) {
	if len(c.hunks) == 0 {
		return record.Action{}, false
	}
	span, own := diff.Span(finding.Span()), diff.Span(0, int(finding.Line))
	closest := slices.MinFunc(c.hunks, func(a, b hunk) int {
		if a.path != b.path || a.side != b.side {
			return cmp.Or(sharedFolders(b.path, finding.File)-sharedFolders(a.path, finding.File), cmp.Compare(b.side, a.side))
		}
		if a.path != finding.File {
			return 0
		}
		return cmp.Or(a.lines.Distance(span)-b.lines.Distance(span), a.lines.Distance(own)-b.lines.Distance(own))
	})
	action := record.Action{
		Type: record.TypeAction, Action: record.ActionComment, PR: target,
		Path: closest.path, Side: closest.side, Line: closest.lines.Start,
	}
	if closest.path == finding.File {
		action.Line = max(min(span.Last(), closest.lines.Last()), closest.lines.Start)
	}
	shown := span.Intersect(closest.lines)
	if closest.path != finding.File || closest.side != record.SideRight || shown.Len() == 0 {
		action.Body = marker.Repin(marker.Place{Path: finding.File, Line: int(finding.Line)}, body(finding, false))
	} else if action.Body = body(finding, shown == span); shown.Len() > 1 {
		action.StartLine = shown.Start
	}
	key := marker.CommentKey(target.Head, finding)
	action.Body = marker.Marker{Key: key, Rule: finding.Rule}.Append(action.Body)
	return action, true
}

// sharedFolders counts the leading parts that two paths share.
func sharedFolders(a, b string) int {
	partsA, partsB := strings.Split(a, "/"), strings.Split(b, "/")
	n := 0
	for n < min(len(partsA), len(partsB)) && partsA[n] == partsB[n] {
		n++
	}
	return n
}
