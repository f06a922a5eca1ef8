package gitlab

import (
	"cmp"
	"context"
	"fmt"
	"net/url"

	"dokimi/internal/diff"
	"dokimi/internal/forge"
	"dokimi/internal/record"
)

// mergeDiff is a merge request's diff as GitLab has it. A comment must give its file's name and its line's number on both sides of that.
type mergeDiff struct {
	of    forge.Target
	refs  diffRefs
	files map[string]*fileDiff
}

type fileDiff struct {
	OldPath string `json:"old_path"`
	NewPath string `json:"new_path"`
	Patch   string `json:"diff"`
	IsNew   bool   `json:"new_file"`

	edits diff.Edits
}

func (c *client) locate(ctx context.Context, t forge.Target, draft forge.Draft) (at *position, err error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.diff.of != t {
		if c.diff, err = c.readDiff(ctx, t); err != nil {
			return nil, err
		}
	}
	file := c.diff.files[draft.Path]
	if file == nil {
		return nil, c.Errorf(forge.Refused, "the merge request's diff does not have %s", draft.Path)
	}
	at = &position{diffRefs: c.diff.refs, Type: "text", OldPath: file.OldPath, NewPath: file.NewPath}
	if draft.Side == record.SideLeft { // which is asked for only where all lines are removed
		at.OldLine = draft.Line
		return at, nil
	}
	if file.edits == nil {
		file.edits, err = c.readEdits(ctx, t, c.diff.refs, file)
	}
	at.NewLine = draft.Line
	if old, isUnchanged := file.edits.Reverse().Carry(draft.Line); isUnchanged && !file.IsNew {
		at.OldLine = old
	}
	return at, err
}

func (c *client) readDiff(ctx context.Context, t forge.Target) (mergeDiff, error) {
	files, listErr := list[*fileDiff](ctx, c, c.path(t)+"/diffs")
	// This comes second, and so shows that no push has come in between.
	mr, err := c.readMergeRequest(ctx, t)
	if err := cmp.Or(listErr, err); err != nil {
		return mergeDiff{}, err
	}
	if string(mr.DiffRefs.Head) != t.Head {
		return mergeDiff{}, c.Errorf(forge.Unsure, "the diff of %s is not ready, or not the latest", t.Head)
	}
	d := mergeDiff{of: t, refs: mr.DiffRefs, files: map[string]*fileDiff{}}
	for _, file := range files {
		d.files[file.NewPath] = file
	}
	return d, nil
}

// readEdits compares the two versions itself where GitLab has folded a large or generated file's patch away.
func (c *client) readEdits(ctx context.Context, t forge.Target, refs diffRefs, file *fileDiff) (diff.Edits, error) {
	if file.Patch != "" || file.IsNew {
		return editsOf(file.Patch), nil
	}
	old, oldErr := c.readFile(ctx, t, refs.Base, file.OldPath)
	updated, err := c.readFile(ctx, t, refs.Head, file.NewPath)
	if err := cmp.Or(oldErr, err); err != nil {
		return nil, err
	}
	return diff.Compare(old, updated), nil
}

func (c *client) readFile(ctx context.Context, t forge.Target, commit record.Optional, name string) (*diff.File, error) {
	var file struct {
		Content []byte `json:"content"`
	}
	path := fmt.Sprintf("%s/repository/files/%s?ref=%s", projectPath(c.projectOf(t)), url.PathEscape(name), url.QueryEscape(string(commit)))
	_, err := c.Get(ctx, path, &file)
	return diff.NewFile(string(file.Content)), err
}

// editsOf has an edit for each changed row of a patch that has no header.
func editsOf(patch string) (edits diff.Edits) {
	for _, hunk := range diff.ParsePatch("+++ b/file\n" + patch)[0].Hunks {
		old, updated := hunk.Old.Start, hunk.New.Start
		for _, row := range hunk.Rows {
			edit := diff.Edit{Old: diff.Range{Start: old}, New: diff.Range{Start: updated}}
			if row.Mark != diff.Added {
				old++
			}
			if row.Mark != diff.Removed {
				updated++
			}
			edit.Old.End, edit.New.End = old, updated
			if row.Mark != diff.Context {
				edits = append(edits, edit)
			}
		}
	}
	return edits
}
