package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"dokimi/internal/cli"
	"dokimi/internal/guidance"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
	"dokimi/internal/replay/draft"
	"dokimi/internal/stream"
)

// readGuidance finds the current guidance, and starts a draft from it unless there is an edited one.
func (j *job) readGuidance() error {
	head, scope, err := readHead(j.Call)
	dir := j.Flags.String("current")
	if needsClone := dir == "" || j.Flags.IsSet("repo"); err != nil && needsClone {
		return err
	}
	source, hasClone := head, err == nil
	if dir != "" {
		folder, err := guidance.OpenFolder(dir)
		if err != nil {
			return fmt.Errorf("--current: %w", err)
		}
		source, j.draft.PullRequests = draft.TreeIn(folder), folder.Provenance.PullRequests
	}
	current, err := source.Guidance(scope)
	if err != nil {
		return err
	}
	if !hasClone {
		head = source
	}
	if j.drafter.Today, err = draft.NewToday(head, current); err != nil {
		return err
	}
	j.draft.Files, j.draft.Base = current, current.Digest()
	j.target = cmp.Or(j.Flags.String("into"), current.Target())
	switch patch := filepath.Base(j.Flags.String("diff")); {
	case !fs.ValidPath(j.target) || !scope.IsGuidance(j.target) || !guidance.IsProse(j.target):
		return cli.Misuse("%s is no guidance file, so no arm would have it; name one with --into", j.target)
	case scope.IsGuidance(patch):
		return cli.Misuse("--diff would write a patch over %s; name another file, such as draft.diff", patch)
	case j.out == "":
		return nil
	}
	return j.takeEditedDraft(scope)
}

func readHead(call *cli.Call) (draft.Tree, guidance.Scope, error) {
	repo, err := cli.OpenRepo(call)
	if err != nil {
		return draft.Tree{}, guidance.Scope{}.OrDefault(), fmt.Errorf("%w, or a folder of guidance with --current", err)
	}
	head, headErr := repo.Resolve("HEAD")
	scope, _, err := guidance.Load(repo, guidance.Scope{})
	if err := cmp.Or(headErr, err); err != nil {
		return draft.Tree{}, scope.OrDefault(), err
	}
	tree, err := draft.TreeAt(repo, head)
	return tree, scope, err
}

func (j *job) takeEditedDraft(scope guidance.Scope) error {
	stored, err := draft.Open(j.out, scope)
	if err != nil || !stored.IsEdited {
		return err
	}
	// Its patch would undo what has been done to the guidance since.
	if stored.Base != "" && stored.Base != j.draft.Base {
		return fmt.Errorf("the guidance has changed since %s was drafted, and your edits there are left alone; "+
			"move that folder away to draft anew", j.out)
	}
	j.Say("%s has your edits, so it is measured as it is, on every pull request that it was not drafted from; remove it to draft anew", j.out)
	j.draft = stored
	return nil
}

// readComments divides them into those to draft from and those to measure on. It passes on the records that it does not know.
func (j *job) readComments() (record.Estimate, error) {
	history, estimate := draft.NewHistory(), record.Estimate{Type: record.TypeEstimate}
	for object, err := range j.Objects(j.Inputs()...) {
		if err == nil {
			err = j.add(object, history, &estimate)
		}
		if err != nil {
			return estimate, err
		}
	}
	prs := history.PullRequests()
	heldOut, err := countHeldOut(j.Flags.String("hold-out"), len(prs))
	if err != nil {
		return estimate, err
	}
	if arm := j.Flags.String("missed-by"); arm != "" && !history.IsGraded() {
		return estimate, fmt.Errorf("--missed-by: the input has no grade of the arm %q", arm)
	}
	if !j.draft.IsEdited {
		j.draft.PullRequests = append(j.draft.PullRequests, prs[:len(prs)-heldOut]...)
	}
	m := history.Split(j.draft.Provenance)
	if j.draft.IsEdited {
		m.Earlier = nil
	}
	j.drafter.Material, j.holdsOut = m, heldOut > 0 || len(m.Later) > 0
	j.Say("%s to draft from, and %s to measure on", text.Count(len(m.Earlier), "comment"), text.Count(len(m.Later), "later one"))
	return estimate, nil
}

func (j *job) add(object stream.Object, history *draft.History, estimate *record.Estimate) error {
	switch kind := object.Type(); {
	case kind == record.TypeThread:
		var thread record.Thread
		err := object.Decode(&thread)
		if err == nil && thread.Outcome == "" && thread.Addressed == nil {
			return object.Errorf("this thread has no verdict; pass it through dokimi-addressed first")
		}
		history.AddThread(&thread)
		return err
	case kind == record.TypeGrade:
		var grade record.Grade
		err := object.Decode(&grade)
		if arm := cmp.Or(j.Flags.String("missed-by"), grade.Arm); arm == grade.Arm && grade.Trial == nil {
			history.AddGrade(&grade)
		}
		return err
	case kind == record.TypeEstimate:
		return object.Decode(estimate)
	case kind == record.TypeAnswer:
		return object.Errorf("this answer is not graded; pass it through dokimi-grade first")
	case slices.Contains([]string{record.TypePR, record.TypeReview}, kind):
		return nil
	}
	return j.Write(object)
}

func countHeldOut(given string, all int) (int, error) {
	number, isShare := strings.CutSuffix(given, "%")
	heldOut, err := strconv.Atoi(number)
	if err != nil || heldOut < 0 {
		return 0, cli.Misuse("--hold-out must be a number such as 30, or a share such as 25%%")
	}
	if all == 0 {
		return 0, errors.New("the input holds no verdict, so an earlier stage failed or had nothing to work on")
	}
	if isShare {
		heldOut = (heldOut*all + 99) / 100
	}
	if heldOut >= all && given != "100%" {
		return 0, errors.New("--hold-out: no pull request is left to draft from")
	}
	return heldOut, nil
}
