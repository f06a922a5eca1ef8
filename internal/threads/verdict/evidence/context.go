package evidence

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"dokimi/internal/diff"
	"dokimi/internal/git"
	"dokimi/internal/history"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
)

// Context is what a reader needs beside the thread, to tell what became of it.
type Context struct {
	// Limits says what cannot be seen.
	Limits string `json:"limits,omitempty"`
	// Reviewed is left out where the reviewed commit is gone.
	Reviewed *record.Snippet `json:"code_as_reviewed,omitempty"`
	Merged   *record.Snippet `json:"code_as_merged,omitempty"`
	MovedTo  string          `json:"the_code_moved,omitempty"`
	// FirstChange is shown where later work has changed the same lines again.
	FirstChange string `json:"first_change_at_the_comment,omitempty"`
	// Diff is the pull request's own later change to the file, the nearest parts if not all fit.
	Diff string `json:"later_diff_of_the_file,omitempty"`
	// FinalDiff stands in for it where the reviewed commit is gone.
	FinalDiff string    `json:"whole_pull_requests_diff_of_the_file_as_merged,omitempty"`
	Related   []Related `json:"later_changes_elsewhere,omitempty"`
	Files     []string  `json:"files_changed_later,omitempty"`
	AllFiles  []string  `json:"files_of_the_pull_request,omitempty"`
	Commits   []string  `json:"later_commits,omitempty"`
}

// Related is a later change that shares names or words with the comment.
type Related struct {
	File    string `json:"file"`
	Removed string `json:"removed,omitempty"`
	Added   string `json:"added,omitempty"`
	// isNamed says that the thread or the code at it names it, and does not only share words with it.
	isNamed bool
}

// The budget of a context, in bytes and items.
const (
	diffBudget, firstChangeBudget, relatedBudget = 8000, 3000, 700
	maxRelated, maxListed                        = 5, 25
)

// Context gathers it.
func (t *Thread) Context() (Context, error) {
	if t.seen == nil {
		return Context{Limits: "The code cannot be read. Go by the conversation and the hunk."}, nil
	}
	s, line := t.seen, t.mergedLine()
	const margin = 20
	around := diff.Span(0, line).Grow(margin)
	c := Context{Merged: &record.Snippet{
		File: s.To.Path, Line: around.Start, Text: text.Cut(s.After.Slice(around).String(), firstChangeBudget),
	}}
	if !s.To.Exists() {
		c.Merged, c.MovedTo = nil, "The file is not in the merged pull request."
	} else if t.hasMoved() || s.From.Path != s.To.Path && !s.Restored {
		c.MovedTo = t.newPlace()
	}
	commits, err := t.commitsSince()
	if err != nil {
		return c, err
	}
	c.Commits = t.subjects(commits)
	if s.Restored {
		return c, t.addFinalDiff(&c)
	}
	return c, t.addLaterWork(&c)
}

// subjects lists the first commits, and the one that changed the code wherever it stands.
func (t *Thread) subjects(commits []*git.Commit) []string {
	var listed []string
	for i, commit := range commits {
		subject := text.OneLine(commit.Subject, 120)
		if commit.ID == t.answer.commit {
			listed = append(listed, subject+" [the first to change code at or near the comment]")
		} else if i < maxListed {
			listed = append(listed, subject)
		}
	}
	if len(listed) < len(commits) {
		listed = append(listed, fmt.Sprintf("(%s not shown)", text.Count(len(commits)-len(listed), "more commit")))
	}
	return listed
}

func (t *Thread) addFinalDiff(c *Context) error {
	c.Limits = "The reviewed commit is gone, so the hunk is all that is known of the reviewed code, and it ends at the commented line. " +
		"The diff is against the base branch: it holds what was there at the review as well as what came after."
	patch, err := t.pr.Patch(t.seen.To)
	if err != nil {
		return readable(err)
	}
	line, _ := patch.Edits.Reverse().Carry(t.mergedLine())
	c.FinalDiff = nearestDiff(patch, patch.Edits, diff.Span(0, line), diffBudget)
	files, err := t.pr.ChangedFiles(t.pr.Final())
	for _, file := range files[:min(len(files), maxListed)] {
		c.AllFiles = append(c.AllFiles, file.Path)
	}
	return err
}

func (t *Thread) addLaterWork(c *Context) error {
	s := t.inPlace
	c.Reviewed = &ExcerptOf(s).Before
	const unchanged = "The pull request did not change this file after the comment."
	c.Diff = cmp.Or(nearestDiff(s.Change, s.Own, s.Range, diffBudget), unchanged)
	if at := t.answer.lines; at != nil && at.To.Blob != s.To.Blob {
		first, last := at.Own.Within(at.Range, t.window), s.Own.Within(s.Range, t.window)
		if deltaOf(at.Change, first) != deltaOf(s.Change, last) {
			c.FirstChange = nearestDiff(at.Change, first, at.Range, firstChangeBudget)
		}
	}
	work, err := t.workSince(s.From.Commit)
	if err != nil {
		return readable(err)
	}
	for _, file := range work.files[:min(len(work.files), maxListed)] {
		if len(file.pieces) > 0 {
			c.Files = append(c.Files, file.path)
		}
	}
	c.Related = t.relatedElsewhere(work, nil)
	return nil
}

// relatedElsewhere returns the changes in other files that have the most to do with the thread, after
// some that are known to.
func (t *Thread) relatedElsewhere(work *laterWork, known []relatedPiece) []Related {
	pieces := slices.Concat(known, t.namedPieces(work), t.relatedPieces(work))
	pieces = slices.DeleteFunc(pieces, func(r relatedPiece) bool {
		const telling = 0.15 // a word or two in common is chance
		return r.path == t.inPlace.To.Path || r.degree() < telling
	})
	slices.SortStableFunc(pieces, func(a, b relatedPiece) int { return cmp.Compare(b.degree(), a.degree()) })
	var chosen []Related
	for _, r := range pieces {
		shown := Related{
			r.path, text.Cut(r.removed, relatedBudget),
			text.Cut(r.added, cmp.Or(r.budget, relatedBudget)), r.nameDegree >= 1,
		}
		isShown := func(other Related) bool {
			isSamePlace := other.File == shown.File && other.Removed == shown.Removed
			return isSamePlace && strings.HasPrefix(other.Added, shown.Added)
		}
		if len(chosen) < maxRelated && !slices.ContainsFunc(chosen, isShown) {
			chosen = append(chosen, shown)
		}
	}
	return chosen
}

// namedPieces returns the first changes of each file that the thread speaks of by its name.
func (t *Thread) namedPieces(work *laterWork) []relatedPiece {
	said := []string{t.thread.Comment}
	for _, reply := range t.thread.Replies {
		said = append(said, reply.Body)
	}
	var named []relatedPiece
	for _, file := range work.files {
		if slices.ContainsFunc(said, func(body string) bool { return strings.Contains(body, path.Base(file.path)) }) {
			for _, p := range file.pieces[:min(len(file.pieces), 2)] {
				named = append(named, relatedPiece{path: file.path, piece: p, nameDegree: 1})
			}
		}
	}
	return named
}

// nearestDiff shows as many edits as fit in a budget, chosen by their distance from some lines.
func nearestDiff(change *history.Change, edits diff.Edits, lines diff.Range, budget int) string {
	nearest := slices.SortedStableFunc(slices.Values(edits), func(a, b diff.Edit) int {
		return a.Old.Distance(lines) - b.Old.Distance(lines)
	})
	if len(nearest) > 0 && len(diff.Unified(nearest[:1], change.Before, change.After)) > budget {
		return partOfEdit(change, nearest[0], lines, budget)
	}
	shown, size := 0, 0
	for _, edit := range nearest {
		size += len(diff.Unified(diff.Edits{edit}, change.Before, change.After))
		if size > budget {
			break
		}
		shown++
	}
	chosen := slices.SortedFunc(slices.Values(nearest[:shown]), func(a, b diff.Edit) int {
		return a.New.Start - b.New.Start
	})
	patch := diff.Unified(chosen, change.Before, change.After)
	if shown < len(edits) {
		patch += fmt.Sprintf("(%s not shown, being too large or further off)\n",
			text.Count(len(edits)-shown, "more change"))
	}
	return patch
}

// partOfEdit shows an edit that is too large where it is nearest to some lines.
func partOfEdit(change *history.Change, edit diff.Edit, lines diff.Range, budget int) string {
	const margin = 25
	offset := min(max(lines.Last()-edit.Old.Start, 0), edit.Old.Len())
	side := func(file *diff.File, whole diff.Range, offset int) string {
		return text.Cut(file.Slice(diff.Span(0, whole.Start+offset).Grow(margin).Intersect(whole)).String(), budget/2)
	}
	return fmt.Sprintf("(The nearest change puts %s in place of %d, and only its nearest part is shown.)\nRemoved:\n%s\nAdded:\n%s",
		text.Count(edit.New.Len(), "line"), edit.Old.Len(),
		side(change.Before, edit.Old, offset),
		side(change.After, edit.New, offset*edit.New.Len()/max(edit.Old.Len(), 1)))
}
