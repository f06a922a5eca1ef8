package plan

import (
	"path"
	"regexp"
	"slices"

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
	// Watched says that we ran it, and so saw how it ended.
	Watched bool
	// Dir is its working directory in the repository, or "" for the root.
	Dir string
	// CheckedOut is the commit of the checkout, and Uncommitted the files that differ from it.
	CheckedOut  git.ID
	Uncommitted map[string]bool
}

// revision is a commit as a tool has seen it.
type revision struct {
	pr        *history.PR
	commit    git.ID
	tree      findings.Tree
	recounter findings.Recounter
}

func (p *planner) newRevision(commit git.ID, paths []string) revision {
	r := revision{pr: p.pr, commit: commit, tree: findings.NewTree(paths)}
	r.tree.Dir, r.recounter = p.tool.Dir, findings.NewRecounter(r.content)
	return r
}

// content is a file's text, which is empty if it cannot be read.
func (r revision) content(path string) *diff.File {
	file, err := r.pr.File(r.commit, path)
	if err != nil {
		return diff.NewFile("")
	}
	content, err := r.pr.Text(file)
	if err != nil {
		return diff.NewFile("")
	}
	return content
}

// locate gives a finding git's path and lines. It reports whether the revision has its file.
func (r revision) locate(f *findings.Finding) (inTree bool) {
	file, inTree := r.tree.Find(*f)
	if inTree && f.NeedsFile() {
		f.LocateIn(r.content(file))
	} else if inTree {
		r.recounter.Recount(f, file)
	}
	f.File = file
	return inTree
}

// follow returns what has become of a file in another commit, or nil if it is not there.
func (r revision) follow(path string, to git.ID) *history.Change {
	file, err := r.pr.File(r.commit, path)
	if err != nil {
		return nil
	}
	later, err := r.pr.Follow(file, to)
	if err != nil || !later.Exists() {
		return nil
	}
	edits, _ := r.pr.Diff(file, later) // what is no text has no lines to carry
	return &history.Change{From: file, To: later, Edits: edits}
}

// MergedInto returns the base branch's commit, if a commit is a trial merge of the head.
func (p Push) MergedInto(commit git.ID) git.ID {
	merge, err := p.pr.Repo.Commit(commit)
	if err != nil || len(merge.Parents) != 2 {
		return ""
	}
	side := slices.Index(merge.Parents, p.pr.Head)
	if side < 0 {
		return ""
	}
	return merge.Parents[1-side]
}

// readCheckout takes the tool to have run on the head, unless a trial merge of that is checked out.
func (p *planner) readCheckout() error {
	p.head = p.newRevision(p.pr.Head, p.diff.paths)
	p.checked, p.base = p.head, p.diff.fork
	mergedInto := p.MergedInto(p.tool.CheckedOut)
	if mergedInto == "" {
		return nil
	}
	paths, err := p.pr.Repo.Paths(p.tool.CheckedOut)
	p.checked, p.base = p.newRevision(p.tool.CheckedOut, paths), mergedInto
	return err
}

// carry moves a finding from a trial merge to the head. It reports whether the head has its very lines.
func (p *planner) carry(f record.Finding) (carried record.Finding, exact bool) {
	if p.checked.commit == p.head.commit {
		return f, true
	}
	change := p.checked.follow(f.File, p.head.commit)
	if change == nil {
		return f, false
	}
	f.File = change.To.Path
	if f.Line == 0 || len(change.Edits) == 0 {
		return f, true
	}
	exact = len(change.Edits.Within(diff.Span(f.Span()), 0)) == 0
	content := p.head.content(f.File)
	atHead := func(line int) int {
		if line == 0 {
			return 0
		}
		place, _ := change.Edits.Carry(line)
		return content.Clamp(place)
	}
	f.StartLine, f.Line, f.EndLine = atHead(f.StartLine), record.Line(atHead(int(f.Line))), atHead(f.EndLine)
	if !exact {
		f.Suggestion = nil
	}
	return f, exact
}

// brokenFiles gives the reason for each file that the tool could not check.
func (r revision) brokenFiles(report findings.Report) map[string]string {
	reasons := map[string]string{}
	for _, broken := range report.Broken {
		file, _ := r.tree.FindBroken(broken)
		reasons[file] = broken.Reason
	}
	return reasons
}

// runOn says whether the tool's silence on a file means anything.
func (p *planner) runOn(file string) record.RunState {
	if _, isBroken := p.broken[file]; isBroken || p.tool.Unproven != "" {
		return record.RunPartial
	}
	return p.tool.Run.State
}

// newlyBroken is partial if the change is to blame for a file that the tool could not check.
func (p *planner) newlyBroken() record.Run {
	for _, broken := range p.tool.Broken {
		if file, _ := p.checked.tree.FindBroken(broken); p.diff.files[file] != nil && !p.brokenInBase[file] {
			return record.PartialRun(broken.Reason)
		}
	}
	return record.WholeRun
}

// lockFile matches the files that a package manager rewrites on its way.
var lockFile = regexp.MustCompile(`(?i)[.-]lock(?:\.\w+)?$|^go\.sum$`)

// checkedRun is partial if the tool may have read other lines than the commit's, as one that
// fixes files in place does. It then misplaces findings, and lacks those that it fixed.
func (p *planner) checkedRun() record.Run {
	if p.tool.IsDiff || len(p.tool.Uncommitted) == 0 {
		return record.WholeRun
	}
	var atStake []string
	for _, f := range p.findings {
		atStake = append(atStake, f.File)
	}
	for _, c := range p.comments {
		if c.state == open {
			atStake = append(atStake, c.thread.Push.File)
		}
	}
	for _, file := range p.diff.paths {
		if p.tool.Watched && p.diff.files[file] != nil && !lockFile.MatchString(path.Base(file)) {
			atStake = append(atStake, file)
		}
	}
	for _, file := range atStake {
		if p.tool.Uncommitted[file] {
			return record.PartialRun(file + " has uncommitted changes; run the tool on the head as it is, and let it fix nothing")
		}
	}
	return record.WholeRun
}
