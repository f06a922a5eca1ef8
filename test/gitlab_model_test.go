package test

import (
	"crypto/sha256"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// gitLab stands in for a server with one project. This file has what it holds, and what a push does to that.
// It asks git, and none of our packages, about lines.
type gitLab struct {
	t testing.TB
	// dir is the project's repository, and url the server's address.
	dir, url string

	sync.Mutex
	now    time.Time
	lastID int64
	mrs    []*labMR
	diffs  map[string]string
	// actions are the lines that could have run as quick actions, in code or not.
	actions []string
	// resolvesOutdated is the project's setting of that name, and folds has all patches too large to show.
	resolvesOutdated, folds bool
	// trouble may answer a request with a status in place of 0. With isLate, the request is carried out all the same.
	trouble func(method, path string) (status int, isLate bool)
}

type labMR struct {
	iid                  int
	author, state, merge string
	updatedAt, mergedAt  time.Time
	// versions has the newest first.
	versions    []labVersion
	discussions []*labDiscussion
}

type labVersion struct {
	labRefs
	createdAt time.Time
}

type labRefs struct {
	Base  string `json:"base_sha"`
	Start string `json:"start_sha"`
	Head  string `json:"head_sha"`
}

type labPosition struct {
	labRefs
	OldPath string `json:"old_path"`
	NewPath string `json:"new_path"`
	Type    string `json:"position_type"`
	OldLine *int   `json:"old_line"`
	NewLine *int   `json:"new_line"`
	Range   any    `json:"line_range"`
}

type labDiscussion struct {
	id           string
	isIndividual bool
	position     *labPosition
	// posted is the position before any push, which the API does not show.
	posted     labPosition
	notes      []*labNote
	resolvedBy string
	resolvedAt time.Time
}

type labNote struct {
	id           int64
	author, body string
	isSystem     bool
	createdAt    time.Time
}

func (g *gitLab) git(args ...string) string {
	cmd := exec.Command("git", append([]string{"-C", g.dir, "-c", "core.quotePath=false"}, args...)...)
	cmd.Env = []string{"GIT_CONFIG_NOSYSTEM=1", "GIT_LITERAL_PATHSPECS=1"}
	out, err := cmd.Output()
	if err != nil {
		g.t.Errorf("git %q: %v", args, err)
	}
	return string(out)
}

// diff remembers, since it is asked for each thread.
func (g *gitLab) diff(args ...string) string {
	key := fmt.Sprint(args)
	if _, isKnown := g.diffs[key]; !isKnown {
		g.diffs[key] = g.git(append([]string{"diff", "-M"}, args...)...)
	}
	return g.diffs[key]
}

func (g *gitLab) sha(args ...string) string { return strings.TrimSpace(g.git(args...)) }

// tick gives each event its own minute, in a zone that is not UTC.
func (g *gitLab) tick() time.Time {
	g.now = g.now.Add(time.Minute).In(time.FixedZone("", 2*60*60))
	return g.now
}

// open makes a merge request into main.
func (g *gitLab) open(head string) {
	g.Lock()
	iid := len(g.mrs) + 1
	g.mrs = append(g.mrs, &labMR{iid: iid, author: "author", state: "opened"})
	g.Unlock()
	g.push(iid, head)
}

func (g *gitLab) push(iid int, head string) {
	g.Lock()
	defer g.Unlock()
	mr := g.mrs[iid-1]
	refs := labRefs{Base: g.sha("merge-base", "main", head), Start: g.sha("rev-parse", "main"), Head: head}
	if len(mr.versions) > 0 && mr.versions[0].labRefs == refs {
		return
	}
	g.git("update-ref", fmt.Sprintf("refs/merge-requests/%d/head", iid), head)
	g.git("update-ref", "refs/keep-around/"+head, head)
	mr.updatedAt = g.tick()
	mr.versions = slices.Insert(mr.versions, 0, labVersion{refs, g.now})
	for _, d := range mr.discussions {
		if d.position == nil || d.position.labRefs != mr.versions[1].labRefs || g.move(d.position, refs) {
			continue
		}
		if g.resolvesOutdated && d.resolvedBy == "" {
			d.resolvedBy, d.resolvedAt = mr.author, g.now
		}
		g.addNote(d, mr.author, fmt.Sprintf("changed this line in version %d of the diff", len(mr.versions))).isSystem = true
	}
}

func (g *gitLab) mergeAs(iid int, commit string) {
	g.Lock()
	defer g.Unlock()
	mr := g.mrs[iid-1]
	mr.state, mr.merge, mr.mergedAt = "merged", commit, g.tick()
	mr.updatedAt = g.now
}

func (g *gitLab) addNote(d *labDiscussion, author, body string) *labNote {
	g.lastID++
	n := &labNote{id: 3_000_000_000 + g.lastID, author: author, createdAt: g.now}
	g.setBody(n, body)
	d.notes = append(d.notes, n)
	return n
}

var labAction = regexp.MustCompile(`(?im)^/[a-z_]+(?: .*)?$`)

func (g *gitLab) setBody(n *labNote, body string) {
	body = strings.ReplaceAll(body, "\r", "")
	g.actions = append(g.actions, labAction.FindAllString(body, -1)...)
	n.body = strings.TrimSpace(labAction.ReplaceAllString(body, ""))
}

func (g *gitLab) discuss(mr *labMR, author, body string, at *labPosition) *labDiscussion {
	d := &labDiscussion{id: fmt.Sprintf("%.20x", sha256.Sum256(fmt.Append(nil, g.lastID))), position: at}
	if at != nil {
		d.posted = *at
	}
	g.addNote(d, author, body)
	mr.discussions = append(mr.discussions, d)
	return d
}

// labFile is a file that differs between two commits. Its status is git's letter.
type labFile struct{ status, oldPath, newPath string }

func (g *gitLab) files(from, to string) (files []labFile) {
	fields := strings.Split(g.diff("--name-status", "-z", from, to), "\x00")
	for len(fields) > 1 {
		file := labFile{fields[0][:1], fields[1], fields[1]}
		if fields = fields[2:]; file.status == "R" {
			file.newPath, fields = fields[0], fields[1:]
		}
		files = append(files, file)
	}
	return files
}

func (g *gitLab) patch(from, to string, file labFile, context string) string {
	_, hunks, found := strings.Cut(g.diff(context, from, to, "--", file.oldPath, file.newPath), "\n@@")
	if !found {
		return ""
	}
	return "@@" + hunks
}

var labHunk = regexp.MustCompile(`(?m)^@@ -(\d+)(?:,(\d+))? \+\d+(?:,(\d+))? @@`)

// follow returns a line's path and number in another commit. The number is nil if that lacks the line.
func (g *gitLab) follow(from, to, path string, line int) (_ string, _ *int, isChanged bool) {
	files := g.files(from, to)
	i := slices.IndexFunc(files, func(f labFile) bool { return f.oldPath == path })
	if i < 0 {
		return path, &line, false
	}
	count := func(digits string) int {
		if n, err := strconv.Atoi(digits); err == nil {
			return n
		}
		return 1
	}
	shift := 0
	for _, hunk := range labHunk.FindAllStringSubmatch(g.patch(from, to, files[i], "-U0"), -1) {
		start, removed, added := count(hunk[1]), count(hunk[2]), count(hunk[3])
		if start <= line && line < start+removed {
			return files[i].newPath, nil, true
		}
		if start < line {
			shift += added - removed
		}
	}
	return files[i].newPath, new(line + shift), true
}

// complete gives a position the other side of its line. It reports whether the diff has the file.
func (g *gitLab) complete(at *labPosition) (isInDiff bool) {
	if at.NewLine != nil {
		at.OldPath, at.OldLine, isInDiff = g.follow(at.Head, at.Base, at.NewPath, *at.NewLine)
	} else {
		at.NewPath, at.NewLine, isInDiff = g.follow(at.Base, at.Head, at.OldPath, *at.OldLine)
	}
	return isInDiff
}

// move takes a position to a new diff, if its line is still there. It leaves the range behind.
func (g *gitLab) move(at *labPosition, to labRefs) bool {
	moved := *at
	moved.labRefs = to
	switch {
	case at.NewLine != nil:
		moved.OldLine = nil
		moved.NewPath, moved.NewLine, _ = g.follow(at.Head, to.Head, at.NewPath, *at.NewLine)
	case at.OldLine != nil:
		moved.OldPath, moved.OldLine, _ = g.follow(at.Base, to.Base, at.OldPath, *at.OldLine)
	default:
		*at = moved
		return true
	}
	isGone := moved.NewLine == nil && moved.OldLine == nil
	if isGone || !g.complete(&moved) || at.NewLine == nil && moved.NewLine != nil {
		return false
	}
	*at = moved
	return true
}
