package gittest

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"dokimi/internal/guidance"
	"dokimi/internal/record"
	"dokimi/internal/threads"
	"dokimi/internal/threads/anchor"
)

// PR is a pull request against main. Its branch is checked out until it is merged.
type PR struct {
	*Repo
	Ref     record.PRRef
	threads []*record.Thread
	branch  string
}

// OpenPR starts a pull request with one commit.
func (r *Repo) OpenPR(files Files) *PR {
	r.t.Helper()
	r.prs++
	p := &PR{Repo: r, branch: fmt.Sprint("pr", r.prs), Ref: record.PRRef{
		Repo: "acme/shop", Number: r.prs, Author: "author",
		State: record.StateOpen, Base: record.Optional(r.Git("rev-parse", "main")),
	}}
	r.Git("switch", "--create", p.branch, "main")
	r.Commit(files)
	return p
}

// Comment opens a thread on the first line of a file that holds some text, at
// the branch's head. A reply is the author's, unless it starts with "reviewer: ".
func (p *PR) Comment(path, lineText, comment string, replies ...string) *record.Thread {
	p.t.Helper()
	line := 1 + slices.IndexFunc(strings.Split(p.Read(path), "\n"), func(l string) bool {
		return strings.Contains(l, lineText)
	})
	if line == 0 {
		p.t.Fatalf("%s lacks %q", path, lineText)
	}
	at := record.Optional(p.Now.Add(time.Hour).Format(time.RFC3339))
	id := fmt.Sprintf("pr%d-t%d", p.Ref.Number, len(p.threads)+1)
	thread := &record.Thread{Mined: record.Mined{
		Type: record.TypeThread, ID: id, URL: record.Optional("https://example.invalid/" + id),
		NodeID: record.Optional("T_" + id),
		Path:   path, Line: record.Line(line), Side: record.SideRight,
		Commit: record.Optional(p.Head()), Hunk: p.hunk(path, line),
		Reviewer: "reviewer", Comment: comment, CreatedAt: at,
	}}
	for _, body := range replies {
		reply := record.Reply{Author: "author", Body: body, CreatedAt: at}
		if rest, found := strings.CutPrefix(body, "reviewer: "); found {
			reply.Author, reply.Body = "reviewer", rest
		}
		thread.Replies = append(thread.Replies, reply)
	}
	p.threads = append(p.threads, thread)
	return thread
}

// hunk is the diff down to a line, as GitHub records it.
func (p *PR) hunk(path string, line int) record.Optional {
	_, diff, _ := strings.Cut(p.Git("--literal-pathspecs", "diff", "--unified=1000", "main...HEAD", "--", path), "\n@@")
	rows := strings.Split("@@"+diff, "\n")
	for i, row := range rows[1:] {
		if !strings.HasPrefix(row, "-") {
			line--
			if line == 0 {
				return record.Optional(strings.Join(rows[:i+2], "\n"))
			}
		}
	}
	return ""
}

// OnMain does something on the base branch.
func (p *PR) OnMain(do func()) {
	p.Git("switch", "main")
	do()
	p.Git("switch", p.branch)
}

// Squash lands the pull request as one commit.
func (p *PR) Squash() {
	p.Land(func() {
		p.Git("merge", "--squash", p.branch)
		p.Commit(nil)
	})
}

// Merge lands the pull request with a merge commit.
func (p *PR) Merge() { p.Land(func() { p.Git("merge", "--no-ff", p.branch) }) }

// Land has land put the pull request on main, and records that.
func (p *PR) Land(land func()) {
	p.Ref.Head = record.Optional(p.Head())
	p.Git("switch", "main")
	p.Now = p.Now.Add(time.Hour)
	land()
	p.Ref.State, p.Ref.Merge = record.StateMerged, record.Optional(p.Head())
}

// Threads returns the threads as dokimi-mine would write them.
func (p *PR) Threads() []record.Thread {
	ref := p.Ref
	if ref.State == record.StateOpen {
		ref.Head = record.Optional(p.Git("rev-parse", p.branch))
	}
	all := make([]record.Thread, len(p.threads))
	for i, thread := range p.threads {
		all[i] = *thread
		all[i].PR = ref
		threads.Unpin(&all[i].Mined)
	}
	return all
}

// Anchored returns the threads as dokimi-anchor would write them.
func (p *PR) Anchored() []record.Thread {
	all := p.Threads()
	for i, anchoring := range anchor.Anchor(p.Open(), all, anchor.Options{Scope: guidance.Scope{}.OrDefault()}) {
		all[i].Anchoring = anchoring
	}
	return all
}
