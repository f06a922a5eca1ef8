package evidence

import (
	"cmp"
	"path"
	"regexp"
	"slices"

	"dokimi/internal/diff"
	"dokimi/internal/history"
	"dokimi/internal/prose/text"
	"dokimi/internal/prose/words"
	"dokimi/internal/record"
)

// Surroundings gathers, for the threads of an open pull request, the changes that may have fixed each.
type Surroundings struct{ shared *pullRequest }

// NewSurroundings looks at a pull request up to its head.
func NewSurroundings(pr *history.PR) *Surroundings { return &Surroundings{newPullRequest(pr, 0)} }

// Changes is what a reader needs beside a comment, to tell whether it is fixed.
type Changes struct {
	// Diff has the changes near the comment, and those of its file that bear on it. OtherDiff has the file's others.
	Diff      string `json:"diff"`
	OtherDiff string `json:"other_changes_to_the_file,omitempty"`
	// Now is the commented code as it stands, and MovedTo its file if that is another.
	Now     string    `json:"code_now,omitempty"`
	MovedTo string    `json:"now_in_the_file,omitempty"`
	Related []Related `json:"changes_elsewhere,omitempty"`
	// Deleted says what Diff shows of a file that is gone.
	Deleted string `json:"the_file_is_deleted,omitempty"`
}

// Essence is the part that an unrelated change leaves as it is.
func (c Changes) Essence() Changes {
	c.OtherDiff, c.Now = "", ""
	c.Related = slices.DeleteFunc(slices.Clone(c.Related), func(r Related) bool { return !r.isNamed })
	return c
}

var hunkHeader = regexp.MustCompile(`(?m)^@@ .*`)

// Changes starts from the edits that are near a thread's lines or name what it does.
func (s *Surroundings) Changes(thread *record.Thread, change *history.ThreadChange, near diff.Edits) (Changes, error) {
	t := s.shared.newThread(thread)
	t.inPlace, t.seen = change, change
	deleted := ""
	if !change.To.Exists() && !change.Restored {
		later, note, err := t.afterDeletion()
		if err != nil {
			return Changes{}, err
		} else if later != nil {
			change, near, deleted = later, later.Branch, note
			t.inPlace, t.seen = later, later
		}
	}
	helpers := newNames(change, near)
	var bearing, others diff.Edits
	for _, edit := range change.Branch {
		if slices.Contains(near, edit) || helpers.areIn(change.After.Slice(edit.New).String()) {
			bearing = append(bearing, edit)
		} else {
			others = append(others, edit)
		}
	}
	show := func(edits diff.Edits, budget int) string {
		return hunkHeader.ReplaceAllString(nearestDiff(change.Change, edits, change.Range, budget), "@@")
	}
	changes := Changes{
		Deleted: deleted, Diff: show(bearing, diffBudget+firstChangeBudget), OtherDiff: show(others, firstChangeBudget),
	}
	if change.Restored {
		return changes, nil
	}
	moved, err := s.shared.pr.Relocate(change.Change, change.Range)
	if err != nil {
		return changes, readable(err)
	}
	now := cmp.Or(moved, change)
	const margin = 12
	around := now.After.Slice(now.Edits.CarryRange(now.Range).Grow(margin))
	changes.Now = text.Cut(around.String(), firstChangeBudget+relatedBudget)
	if now.To.Exists() && now.To.Path != change.From.Path {
		changes.MovedTo = now.To.Path
	}
	work, err := t.workSince(change.From.Commit)
	if err != nil {
		return changes, readable(err)
	}
	changes.Related = t.relatedElsewhere(work, helpers.piecesIn(work))
	return changes, nil
}

// afterDeletion follows a thread whose file is gone: to the one other file of its name, which git
// does not take for it if much has changed, or else to its last version. It is nil if neither differs.
func (t *Thread) afterDeletion() (later *history.ThreadChange, note string, err error) {
	from := t.inPlace.From
	files, err := t.pr.ChangedFiles(t.pr.Head)
	if err != nil {
		return nil, "", err
	}
	namesakes := slices.DeleteFunc(slices.Clone(files), func(f history.File) bool {
		return path.Base(f.Path) != path.Base(from.Path)
	})
	if len(namesakes) == 1 {
		change, err := t.pr.Compare(from, namesakes[0])
		if err != nil {
			return nil, "", readable(err)
		}
		return &history.ThreadChange{Change: change, Range: t.inPlace.Range},
			"The diff leads to a file of the same name in another folder.", nil
	}
	for v, err := range t.versions {
		if err != nil {
			return nil, "", err
		} else if v.lines != nil && v.lines.To.Exists() {
			later = v.lines
		}
	}
	return later, "The diff leads to its last version. What was fixed by then counts as fixed.", nil
}

// helperNames are what some edits call and their file did not have before. A fix often hides in such a helper.
type helperNames []string

var called = regexp.MustCompile(`(\w{4,})\s*[(<]`)

func newNames(change *history.ThreadChange, edits diff.Edits) helperNames {
	const most = 20
	var names helperNames
	for _, call := range called.FindAllStringSubmatch(deltaOf(change.Change, edits).added, -1) {
		name := call[1]
		if len(names) < most && !slices.Contains(names, name) && words.Count(change.Before.Content(), name) == 0 {
			names = append(names, name)
		}
	}
	return names
}

func (h helperNames) areIn(code string) bool {
	return slices.ContainsFunc(h, func(name string) bool { return words.Count(code, name) > 0 })
}

// definition is a line that starts to define what it names last: words, and then the name, with no = or . between.
var definition = regexp.MustCompile(`(?m)^[ \t]*(?:func \(.*?\) |(?:[\w<>\[\],?*&]+ +)+\*?)(\w+)\s*(?:[(<]|= *(?:async *)?(?:\(|function))`)

// piecesIn returns the later changes that define one of the helpers, from there on.
func (h helperNames) piecesIn(work *laterWork) []relatedPiece {
	var pieces []relatedPiece
	for _, file := range work.files {
		for _, p := range file.pieces {
			if !h.areIn(p.added) {
				continue
			}
			for _, found := range definition.FindAllStringSubmatchIndex(p.added, -1) {
				opening, name := p.added[found[0]:found[1]], p.added[found[2]:found[3]]
				if slices.Contains(h, name) && !isCall.MatchString(opening) {
					body := piece{delta: delta{added: p.added[found[0]:]}}
					pieces = append(pieces, relatedPiece{
						path: file.path, piece: body, nameDegree: 2, budget: 2 * relatedBudget,
					})
				}
			}
		}
	}
	return pieces
}

var isCall = regexp.MustCompile(`^\s*(?:return|throw|await|new|if|else|yield|raise|assert|go|defer)\b`)
