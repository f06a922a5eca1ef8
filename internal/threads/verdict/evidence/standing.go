package evidence

import (
	"cmp"
	"slices"
	"strings"

	"dokimi/internal/diff"
	"dokimi/internal/history"
	"dokimi/internal/prose"
)

// This file is about commented code that merged as it was reviewed. It may have been fixed
// beside or elsewhere, fixed and then put back, or only said to be fixed.

// observeStanding is told whether a change in the thread's block bears on the comment.
func (t *Thread) observeStanding(at place, bears bool) error {
	if at.fate.isChange() {
		return nil
	}
	// A person who points at a line is often answered by one beside it, in words of its own.
	isAnsweredBeside := at.addedBeside && !t.thread.Bot
	if at.changedNear && !bears && !isAnsweredBeside {
		t.note(UnrelatedChange, "")
	}
	if t.seen.Restored {
		return nil
	}
	if err := t.observeUndoing(at); err != nil {
		return err
	}
	later, err := t.pr.ChangedSince(t.seen.From.Commit, t.pr.Final())
	if err != nil {
		return readable(err)
	}
	if len(later) == 0 && len(t.inPlace.Own) == 0 {
		t.note(NothingFollowed, "the later commits changed nothing of the pull request's own")
	}
	bears = bears || t.Request.Test && slices.ContainsFunc(later, t.isOtherTest)
	claims := t.Exchange.Stance.Acts() || t.Exchange.Stance == prose.Agreed
	if !bears && (claims || at.fate >= changedAside) {
		if bears, err = t.observeElsewhere(at); err != nil {
			return readable(err)
		}
	}
	if !bears {
		t.observeStillThere(at)
	}
	if claims {
		return readable(t.observeClaim(at, bears))
	}
	return nil
}

func (t *Thread) isOtherTest(file history.File) bool {
	return file.Path != t.inPlace.To.Path && strings.Contains(strings.ToLower(file.Path), "test")
}

// observeElsewhere notes the change away from the thread that shares the most with it. It reports
// whether there is one, or may be among what cannot be read.
func (t *Thread) observeElsewhere(at place) (bool, error) {
	work, err := t.workSince(t.seen.From.Commit)
	if err != nil {
		return true, err
	}
	pieces := t.relatedPieces(work)
	if at.fate == movedAway { // of course the lines bring their own names along
		commented := diff.Squeeze(t.inPlace.Before.Slice(t.inPlace.Range).String())
		pieces = slices.DeleteFunc(pieces, func(r relatedPiece) bool {
			return strings.Contains(diff.Squeeze(r.added), commented)
		})
	}
	if len(pieces) > 0 {
		const telling = 0.25 // less is what chance would give
		degree := func(r relatedPiece) float64 { return max(r.nameDegree, r.wordDegree) }
		best := slices.MaxFunc(pieces, func(a, b relatedPiece) int { return cmp.Compare(degree(a), degree(b)) })
		if degree(best) >= telling {
			t.noteChange(NamesElsewhere, degree(best), "", best.path, excerptOfEdit(best.change, best.Edit))
			return true, nil
		}
	}
	if work.partial && at.fate == untouched {
		return true, nil
	}
	return len(t.inPlace.Own) == 0 && len(t.namedPieces(work)) > 0, nil
}

// observeStillThere notes code that was renamed or moved, where no other change bears on the comment.
func (t *Thread) observeStillThere(at place) {
	switch {
	case at.changedNear && at.fate != movedAway:
	case at.fate == changedAside:
		t.note(ChangedAside, "only a name or a remark changed")
	case at.fate == moved:
		t.note(Unchanged, "the lines only moved, "+at.movedTo)
	case at.fate == movedAway && !t.Exchange.Stance.Acts():
		t.note(ChangedAside, "it only moved, "+at.movedTo)
	}
}
