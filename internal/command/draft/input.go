package draft

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"dokimi/internal/cli"
	"dokimi/internal/cli/clone"
	"dokimi/internal/guidance"
	"dokimi/internal/record"
	"dokimi/internal/replay/draft"
)

// current is the guidance that a draft adds to.
type current struct {
	files draft.Files
	scope guidance.Scope
	// target gets the rules. If it is a link, a patch must name the file that it leads to.
	target  string
	resolve func(file string) string
	// sources are the pull requests that it was itself drafted from.
	sources []guidance.SourcePR
}

func readCurrent(call *cli.Call) (c current, err error) {
	if out := call.Flags.String("out"); out != "" {
		if err := draft.CheckFolder(out); err != nil {
			return c, err
		}
	}
	if dir := call.Flags.String("current"); dir != "" {
		c, err = currentIn(dir)
	} else {
		c, err = currentAtHead(call)
	}
	c.target = cmp.Or(call.Flags.String("into"), c.files.Target())
	if err == nil && (!fs.ValidPath(c.target) || !c.scope.IsGuidance(c.target)) {
		err = cli.Misuse("%s is no guidance file, so no arm would have it; name one with --into", c.target)
	}
	if patch := filepath.Base(call.Flags.String("diff")); err == nil && c.scope.IsGuidance(patch) {
		err = cli.Misuse("--diff would write a patch over %s; name another file, such as draft.diff", patch)
	}
	return c, err
}

func currentIn(dir string) (current, error) {
	provenance, provenanceErr := guidance.ReadProvenance(dir)
	c := current{scope: guidance.Scope{}.OrDefault(), sources: provenance.PullRequests}
	c.resolve = func(file string) string {
		if link, err := os.Readlink(filepath.Join(dir, file)); err == nil {
			return path.Join(path.Dir(file), filepath.ToSlash(link))
		}
		return file
	}
	var err error
	c.files, err = draft.FilesIn(dir, c.scope)
	return c, cmp.Or(provenanceErr, err)
}

func currentAtHead(call *cli.Call) (c current, err error) {
	repo, err := clone.Open(call)
	if err != nil {
		return c, fmt.Errorf("%w, or a folder of guidance with --current", err)
	}
	head, headErr := repo.Resolve("HEAD")
	c.scope, _, err = guidance.Load(repo, guidance.Scope{})
	if err := cmp.Or(headErr, err); err != nil {
		return c, err
	}
	c.resolve = func(file string) string {
		target, _, _ := draft.ReadThrough(repo, head, file) // FilesAt has read it
		return target
	}
	c.files, err = draft.FilesAt(repo, head, c.scope)
	return c, err
}

// patch is what git apply takes to give the target a new content.
func (c current) patch(content string) string {
	before, exists := c.files[c.target]
	if !exists {
		return udiff.Unified("/dev/null", "b/"+c.target, "", content)
	}
	file := c.resolve(c.target)
	return udiff.Unified("a/"+file, "b/"+file, before, content)
}

// readHistory reads the verdicts and the grades, and passes on the records that it does not know.
func readHistory(call *cli.Call) (history *draft.History, estimate record.Estimate, err error) {
	history, estimate = &draft.History{Arm: call.Flags.String("missed-by")}, record.Estimate{Type: record.TypeEstimate}
	for object, err := range call.Objects(call.Inputs()...) {
		if err != nil {
			return nil, estimate, err
		}
		switch kind := object.Type(); {
		case kind == record.TypeThread:
			var thread record.Thread
			if err = object.Decode(&thread); err == nil && thread.Outcome == "" && thread.Addressed == nil {
				err = object.Errorf("this thread has no verdict; pass it through dokimi-addressed first")
			}
			history.AddThread(&thread)
		case kind == record.TypeGrade:
			var grade record.Grade
			err = object.Decode(&grade)
			history.AddGrade(&grade)
		case kind == record.TypeEstimate:
			err = object.Decode(&estimate)
		case kind == record.TypeAnswer:
			err = object.Errorf("this answer is not graded; pass it through dokimi-grade first")
		case !slices.Contains([]string{record.TypePR, record.TypeReview}, kind):
			err = call.Write(object)
		}
		if err != nil {
			return nil, estimate, err
		}
	}
	switch {
	case history.Arm != "" && !history.IsGraded():
		err = fmt.Errorf("--missed-by: the input has no grade of the arm %q", history.Arm)
	case history.PullRequests() == 0:
		err = errors.New("the input holds no verdict and no grade, so an earlier stage failed or had nothing to work on")
	}
	return history, estimate, err
}

func chooseMaterial(call *cli.Call, history *draft.History) (draft.Material, []guidance.SourcePR, error) {
	number, isShare := strings.CutSuffix(call.Flags.String("hold-out"), "%")
	heldOut, err := strconv.Atoi(number)
	if err != nil || heldOut < 0 {
		return draft.Material{}, nil, cli.Misuse("--hold-out must be a number such as 30, or a share such as 25%%")
	}
	if isShare {
		heldOut = (heldOut*history.PullRequests() + 99) / 100
	}
	material, sources, err := history.Material(heldOut)
	if err != nil {
		err = fmt.Errorf("--hold-out: %w", err)
	}
	return material, sources, err
}
