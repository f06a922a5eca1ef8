package anchor

import (
	"cmp"
	"fmt"
	"slices"

	"dokimi/internal/diff"
	"dokimi/internal/git"
	"dokimi/internal/history"
	"dokimi/internal/record"
)

// nearby is how close a change must be to an earlier thread for the reviewed
// revision to be suspected of holding its fix.
const nearby = 5

// showable fails if a task could not show a file of the reviewed revision: its
// content is missing at the base, or the patch would be empty.
func (p *placer) showable(base git.ID, file history.File) error {
	if p.Scope.Covers(file.Path) {
		return refusal(record.LeftGuidance)
	}
	atBase, err := p.pr.Repo.File(base, file.Path)
	if err != nil {
		return err
	}
	if atBase.ID != file.Blob { // so the patch is not empty
		has, err := p.pr.Repo.HasFiles(atBase)
		if err == nil && !has {
			err = fmt.Errorf("%s at the base is %w", file.Path, git.ErrMissing)
		}
		return err
	}
	kept, _, err := p.Scope.Split(p.pr.Repo, base, file.Commit)
	if err == nil && len(kept) == 0 {
		err = refusal(record.LeftEmptyPatch)
	}
	return err
}

// baseOf is the commit against which a task shows a revision. That leaves out a
// pull request below it in a stack, unless the review was of that one's files.
func (p *placer) baseOf(reviewed git.ID) (git.ID, error) {
	if base, known := p.bases[reviewed]; known {
		return base, nil
	}
	fork, forkErr := p.pr.Fork(reviewed)
	base, err := p.pr.OwnStart(reviewed)
	if err := cmp.Or(forkErr, err); err != nil {
		return "", err
	}
	if base != fork && slices.ContainsFunc(p.paths, func(path string) bool {
		return p.differs(path, fork, reviewed) && !p.differs(path, base, reviewed)
	}) {
		base = fork
	}
	p.bases[reviewed] = base
	return base, nil
}

// differs leaves a failure to the thread on that file, which reports it.
func (p *placer) differs(path string, from, to git.ID) bool {
	old, _ := p.pr.Repo.File(from, path)
	updated, _ := p.pr.Repo.File(to, path)
	return old != updated
}

// carry takes an anchor from the thread's own commit to the reviewed revision.
func (p *placer) carry(
	thread *record.Thread, commit git.ID, anchor record.Anchor, reviewed git.ID,
) (*record.Placement, error) {
	if p.Scope.Covers(anchor.File) {
		return nil, refusal(record.LeftGuidance)
	}
	base, err := p.baseOf(reviewed)
	if err != nil {
		return nil, err
	}
	if base == "" {
		return nil, refusal(record.LeftBaseMissing)
	}
	file, fileErr := p.pr.File(commit, anchor.File)
	text, err := p.pr.Text(file)
	if err := cmp.Or(fileErr, err); err != nil {
		return nil, err
	}
	if text.Len() == 0 {
		return nil, refusal(record.LeftFileDeleted)
	}
	span := diff.Span(anchor.StartLine, anchor.Line)
	if commit != reviewed {
		if file, span, err = p.carryAcross(thread, file, span, reviewed); err != nil {
			return nil, err
		}
	}
	if err := p.showable(base, file); err != nil {
		return nil, err
	}
	placement := &record.Placement{
		Base: string(base), Reviewed: string(reviewed), File: file.Path, Line: span.Last(),
		GuidanceGlobs: p.Scope.Globs, EvalDir: p.Scope.EvalDir,
	}
	if span.Len() > 1 {
		placement.StartLine = span.Start
	}
	return placement, nil
}

func (p *placer) carryAcross(
	thread *record.Thread, file history.File, span diff.Range, reviewed git.ID,
) (history.File, diff.Range, error) {
	target, err := p.pr.Follow(file, reviewed)
	if err != nil {
		return target, span, err
	}
	edits, err := p.pr.Diff(file, target)
	if err != nil {
		return target, span, err
	}
	if len(edits.Within(span, 0)) > 0 {
		return target, span, refusal(record.LeftLineChanged)
	}
	if len(edits.Within(span, nearby)) > 0 {
		if suspect, err := p.mayHoldFix(thread, file, span, reviewed); err != nil {
			return target, span, err
		} else if suspect {
			return target, span, refusal(record.LeftChangedNearby)
		}
	}
	return target, edits.CarryRange(span), nil
}

// mayHoldFix reports whether the thread is earlier than the reviewed revision,
// and the pull request changed something near it in between.
func (p *placer) mayHoldFix(thread *record.Thread, file history.File, span diff.Range, reviewed git.ID) (bool, error) {
	common, err := p.pr.Repo.MergeBase(file.Commit, reviewed)
	// Across a force-push only the comments' times give the order.
	if later := common == reviewed || common != file.Commit && thread.CreatedAt > p.reviewedAt; err != nil || later {
		return false, err
	}
	change, err := p.pr.Change(file, reviewed)
	if err != nil {
		return false, err
	}
	return len(change.Own.Within(span, nearby)) > 0, nil
}
