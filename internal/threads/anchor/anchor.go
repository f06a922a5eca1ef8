// Package anchor finds where each thread really points, and which replay task
// it belongs to.
package anchor

import (
	"cmp"
	"fmt"
	"unicode/utf8"

	"dokimi/internal/git"
	"dokimi/internal/guidance"
	"dokimi/internal/history"
	"dokimi/internal/record"
)

// Options say how threads are gathered into tasks.
type Options struct {
	// PerRevision makes a task for each reviewed revision, not one for the
	// pull request.
	PerRevision bool
	Scope       guidance.Scope
}

// Anchor places the threads of one pull request. Trouble with a thread becomes
// its reason for being left out.
func Anchor(repo *git.Repo, threads []record.Thread, options Options) []record.Anchoring {
	results := make([]record.Anchoring, len(threads))
	p, err := newPlacer(repo, threads, options)
	for i := range threads {
		result, failure := &results[i], err
		if threads[i].Skip != "" {
			failure = refusal(record.LeftSkipped)
		} else if err == nil {
			failure = p.place(&threads[i], result)
		}
		if name := unwritableName(result); name != "" {
			*result = record.Anchoring{}
			failure = fmt.Errorf("the name of %q is no UTF-8, so it counts as %w", name, history.ErrNotText)
		}
		if failure != nil {
			result.LeftOut, result.Problem = leftOut(failure)
		}
	}
	return results
}

// unwritableName returns a file of the result that JSON cannot name, or "".
func unwritableName(result *record.Anchoring) string {
	switch {
	case result.Anchor != nil && !utf8.ValidString(result.Anchor.File):
		return result.Anchor.File
	case result.Task != nil && !utf8.ValidString(result.Task.File):
		return result.Task.File
	}
	return ""
}

// placer holds what the threads of one pull request share.
type placer struct {
	Options
	pr *history.PR
	// reviewed is the revision that most threads were written on, and
	// reviewedAt the time of its first comment.
	reviewed   git.ID
	reviewedAt record.Optional
	// paths are the commented files.
	paths []string
	bases map[git.ID]git.ID
}

func newPlacer(repo *git.Repo, threads []record.Thread, options Options) (*placer, error) {
	pr, err := history.LoadThreads(repo, threads)
	if pr == nil {
		return nil, err
	}
	p := &placer{Options: options, pr: pr, bases: map[git.ID]git.ID{}}
	type round struct {
		threads     int
		first, last record.Optional
	}
	rounds := map[git.ID]round{}
	var best round
	for _, thread := range threads {
		if thread.Skip != "" {
			continue
		}
		p.paths = append(p.paths, thread.Path)
		commit := pr.Present(thread.Commit)
		if commit == "" {
			continue
		}
		r, at := rounds[commit], thread.CreatedAt
		r = round{threads: r.threads + 1, first: min(cmp.Or(r.first, at), at), last: max(r.last, at)}
		rounds[commit] = r
		if cmp.Or(cmp.Compare(r.threads, best.threads), cmp.Compare(r.last, best.last)) >= 0 {
			best, p.reviewed, p.reviewedAt = r, commit, r.first
		}
	}
	return p, nil
}

func (p *placer) place(thread *record.Thread, result *record.Anchoring) (err error) {
	commit := p.pr.Present(thread.Commit)
	if commit == "" {
		err = refusal(record.LeftCommitMissing)
	} else {
		result.Anchor, err = locate(p.pr, thread, commit)
	}
	if err != nil && p.pr.Final() != "" {
		// A failure here would only hide the first, which is the reason.
		result.Anchor, _ = p.pr.AnchorByHunk(thread, p.pr.Final())
	}
	switch {
	case thread.PR.Unmerged():
		return refusal(record.LeftNotMerged)
	case err != nil:
		return err
	}

	id, reviewed := record.TaskID(thread.PR.Number), p.reviewed
	if p.PerRevision {
		id, reviewed = id+"_"+commit.Short(), commit
	}
	result.Task, err = p.carry(thread, commit, *result.Anchor, reviewed)
	if err == nil {
		result.Task.ID = id
	}
	return err
}
