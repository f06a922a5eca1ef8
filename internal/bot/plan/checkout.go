package plan

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"dokimi/internal/diff"
	"dokimi/internal/findings"
	"dokimi/internal/git"
	"dokimi/internal/history"
	"dokimi/internal/record"
)

// This file knows what the tool has looked at, and how much of that its run covers.

// ToolRun is what a tool said, and where it ran.
type ToolRun struct {
	findings.Report
	Caps findings.Caps
	// Watched says that we ran it, and so saw how it ended.
	Watched bool
	// Dir is its working directory in the repository, or "" for the root.
	Dir string
	// CheckedOut is the commit of the checkout. Uncommitted are the files that differ from it, and LeftOut those that a sparse one lacks.
	CheckedOut           git.ID
	Uncommitted, LeftOut map[string]bool
}

// checkout is a tool's run and our comments, both in the lines of a push's head.
type checkout struct {
	Push
	tool ToolRun
	// checked is the head, or a trial merge of it. base is the commit that lacks just the pull request.
	head, checked, base revision
	// findings are worst first.
	findings []*finding
	comments []*comment
	// resolvedKeys are those of our resolved comments.
	resolvedKeys map[string]bool
	// unknownFiles are the findings' paths that name no one file of the head.
	unknownFiles []string
	// broken has the files that the tool could not check: true for those that it could not check on the base either.
	broken map[string]bool
	// baseDoubt says why the run on the base leaves the age of some finding unknown.
	baseDoubt string
}

// readCheckout takes the tool to have run on the head, unless a trial merge of that is checked out.
func readCheckout(ctx context.Context, push Push, tool ToolRun, options Options) (*checkout, error) {
	if isNeeded := len(tool.Findings)+len(tool.Broken)+len(tool.Uncommitted) > 0; isNeeded && push.diffErr != nil {
		return nil, push.diffErr
	}
	co := &checkout{Push: push, tool: tool, resolvedKeys: map[string]bool{}, broken: map[string]bool{}}
	co.head = revision{push.pr.Head, push.pr}
	co.checked, co.base = co.head, revision{push.diff.fork, push.pr}
	deleted := push.diff.deleted // the head's diff still takes a comment on these
	if mergedInto := push.MergedInto(tool.CheckedOut); mergedInto != "" {
		co.checked.ID, co.base.ID, deleted = tool.CheckedOut, mergedInto, nil
	}
	if err := co.checked.locate(tool.Report, tool.Dir, deleted); err != nil {
		return nil, err
	}
	for _, broken := range tool.Broken {
		co.broken[broken.File] = false
	}
	for i := range push.threads {
		if c := co.commentOf(&push.threads[i], options.Name); c != nil {
			co.comments = append(co.comments, c)
		}
	}
	co.readFindings(ctx, options)
	co.tool.Run = tool.Run.And(co.checkedRun())
	if tool.Unread != "" && len(tool.Findings) == 0 && !options.Exhaustive { // a model's wrapper succeeds whatever the model says
		reason := fmt.Sprintf("the tool printed %q, and no list of findings", tool.Unread)
		co.tool.Run = co.tool.Run.And(record.Run{State: record.RunEmpty, Reason: reason})
	}
	return co, nil
}

// MergedInto returns the base branch's commit, if a commit is a trial merge of the head.
func (p Push) MergedInto(commit git.ID) git.ID {
	merge, err := p.pr.Repo.Commit(commit)
	if err != nil || len(merge.Parents) != 2 || !slices.Contains(merge.Parents, p.pr.Head) {
		return ""
	}
	return merge.Parents[1-slices.Index(merge.Parents, p.pr.Head)]
}

// carry moves a finding from a trial merge to the head. It reports whether the head has its very lines.
func (co *checkout) carry(f record.Finding) (carried record.Finding, exact bool) {
	if co.checked == co.head {
		return f, true
	}
	path, edits := co.checked.follow(f.File, co.head)
	f.File = cmp.Or(path, f.File)
	if f.Line == 0 || len(edits) == 0 {
		return f, path != ""
	}
	exact = len(edits.Within(diff.Span(f.Span()), 0)) == 0
	if !exact {
		f.Suggestion = nil
	}
	content := co.head.content(f.File)
	return findings.Moved(f, func(line int) int {
		place, _ := edits.Carry(line)
		return content.Clamp(place)
	}), exact
}

// runOn says whether the tool's silence on a file means anything.
func (co *checkout) runOn(file string) record.RunState {
	if _, isBroken := co.broken[file]; isBroken || co.tool.LeftOut[file] || co.tool.Unproven != "" {
		return record.RunPartial
	}
	return co.tool.Run.State
}

// newlyBroken is partial if the change is to blame for a file that the tool could not check.
func (co *checkout) newlyBroken() record.Run {
	for _, broken := range co.tool.Broken {
		if wasBroken := co.broken[broken.File]; !wasBroken && co.diff.changes(broken.File) {
			return record.PartialRun(broken.Message)
		}
	}
	return record.WholeRun
}

// lockFile matches the files that a package manager rewrites on its way.
var lockFile = regexp.MustCompile(`(?i)[.-]lock(?:\.\w+)?$|^go\.sum$`)

// checkedRun is partial if the tool may have read other lines than the commit's, as one that
// fixes files in place does. It then misplaces findings, and lacks those that it fixed.
func (co *checkout) checkedRun() record.Run {
	for _, file := range slices.Sorted(maps.Keys(co.tool.Uncommitted)) {
		hasFinding := slices.ContainsFunc(co.findings, func(f *finding) bool { return f.File == file })
		hasComment := slices.ContainsFunc(co.comments, func(c *comment) bool { return c.state == open && c.file == file })
		mayBeFixed := co.tool.Watched && co.diff.changes(file) && !lockFile.MatchString(path.Base(file))
		if !co.tool.IsDiff && (hasFinding || hasComment || mayBeFixed) {
			return record.PartialRun(file + " has uncommitted changes; run the tool on the head as it is, and let it fix nothing")
		}
	}
	return record.WholeRun
}

func (co *checkout) isInDir(file string) bool {
	return co.tool.Dir == "" || strings.HasPrefix(file, co.tool.Dir+"/")
}

// revision is a commit of a pull request.
type revision struct {
	git.ID
	pr *history.PR
}

// content is a file's text, which is empty if it cannot be read.
func (r revision) content(path string) *diff.File {
	file, _ := r.pr.File(r.ID, path)
	content, err := r.pr.Text(file)
	if err != nil {
		return diff.NewFile("")
	}
	return content
}

func (r revision) code(path string, span diff.Range) string {
	return r.content(path).Slice(span).String()
}

// locate gives git's paths and lines to what a tool has said of the revision, in a folder.
func (r revision) locate(report findings.Report, dir string, morePaths []string) error {
	paths, err := r.pr.Repo.Paths(r.ID)
	tree := findings.NewTree(append(paths, morePaths...))
	tree.Dir = dir
	tree.Locate(report, r.content)
	return err
}

// follow returns a file's path in another revision, or "" if it is not there, and the edits on the way.
func (r revision) follow(path string, to revision) (string, diff.Edits) {
	file, err := r.pr.File(r.ID, path)
	if err != nil {
		return "", nil
	}
	later, err := r.pr.Follow(file, to.ID)
	if err != nil || !later.Exists() {
		return "", nil
	}
	edits, _ := r.pr.Diff(file, later) // what is no text has no lines to carry
	return later.Path, edits
}
