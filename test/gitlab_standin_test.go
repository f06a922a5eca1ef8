package test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os/exec"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// The stand-in is self-managed, below a folder, and its project is in nested groups. A token is "token-of-" and an
// account's name. That of labReader has only the scope read_api.
const (
	labProject = "acme/web/shop"
	labBot     = "project_7_bot_4f2a"
	labReader  = "project_7_bot_0e1d"
)

func newGitLab(t testing.TB, dir string) *gitLab {
	g := &gitLab{t: t, dir: dir, diffs: map[string]string{}, now: time.Date(2024, 1, 2, 12, 0, 0, 0, time.UTC)}
	const project = "/lab/api/v4/projects/{project}"
	const mr, thread = project + "/merge_requests/{iid}", project + "/merge_requests/{iid}/discussions/{thread}"
	mux := http.NewServeMux()
	for pattern, handle := range map[string]func(labCall) (int, any){
		"GET /lab/api/v4/user":                                        labCall.user,
		"GET " + project + "/merge_requests":                          labCall.listMerged,
		"GET " + project + "/repository/commits/{sha}/merge_requests": labCall.listMerged,
		"GET " + project + "/repository/files/{path}":                 labCall.file,
		"GET " + mr:                          func(c labCall) (int, any) { return 200, c.showMR(c.mr) },
		"GET " + mr + "/versions":            labCall.versions,
		"GET " + mr + "/diffs":               labCall.diffs,
		"GET " + mr + "/discussions":         labCall.discussions,
		"POST " + mr + "/discussions":        labCall.comment,
		"POST " + mr + "/notes":              labCall.note,
		"PUT " + mr + "/notes/{note}":        labCall.edit,
		"DELETE " + mr + "/notes/{note}":     labCall.edit,
		"PUT " + thread:                      labCall.resolve,
		"POST " + thread + "/notes":          labCall.reply,
		"PUT " + thread + "/notes/{note}":    labCall.edit,
		"DELETE " + thread + "/notes/{note}": labCall.edit,
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) { g.answer(w, r, handle) })
	}
	mux.HandleFunc("/lab/"+labProject+".git/", g.serveGit)
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	g.url = server.URL + "/lab"
	return g
}

// serveGit gives any commit by its SHA, and hides the refs that keep them.
func (g *gitLab) serveGit(w http.ResponseWriter, r *http.Request) {
	if _, token, _ := r.BasicAuth(); !strings.HasPrefix(token, "token-of-") {
		w.Header().Set("WWW-Authenticate", "Basic")
		w.WriteHeader(http.StatusUnauthorized)
		return
	}
	git, _ := exec.LookPath("git")
	backend := cgi.Handler{
		Path: git, Root: "/lab/" + labProject + ".git", Env: []string{"GIT_HTTP_EXPORT_ALL=1", "GIT_PROJECT_ROOT=" + g.dir},
		Args: []string{"-c", "uploadpack.allowAnySHA1InWant=true", "-c", "transfer.hideRefs=refs/keep-around", "http-backend"},
	}
	backend.ServeHTTP(w, r)
}

// labCall is a request, with what its path names.
type labCall struct {
	*gitLab
	r       *http.Request
	header  http.Header
	account string
	mr      *labMR
	thread  *labDiscussion
	sent    struct {
		Body     string       `json:"body"`
		Resolved bool         `json:"resolved"`
		Position *labPosition `json:"position"`
	}
}

func (g *gitLab) answer(w http.ResponseWriter, r *http.Request, handle func(labCall) (int, any)) {
	g.Lock()
	defer g.Unlock()
	trouble, isLate := 0, false
	if g.trouble != nil {
		trouble, isLate = g.trouble(r.Method, r.URL.Path)
	}
	status, body := trouble, any(nil)
	if trouble == 0 || isLate {
		status, body = labCall{gitLab: g, r: r, header: w.Header()}.carryOut(handle)
	}
	if trouble != 0 {
		status, body = refusal(trouble, http.StatusText(trouble))
	}
	if status == http.StatusTooManyRequests {
		w.Header().Set("Retry-After", "0")
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the client may have been killed
}

func refusal(status int, why string) (int, any) {
	return status, object{"message": fmt.Sprint(status, " ", why)}
}

func (c labCall) carryOut(handle func(labCall) (int, any)) (int, any) {
	token := cmp.Or(c.r.Header.Get("Private-Token"), strings.TrimPrefix(c.r.Header.Get("Authorization"), "Bearer "))
	account, isKnown := strings.CutPrefix(token, "token-of-")
	iid, _ := strconv.Atoi(c.r.PathValue("iid"))
	switch project := c.r.PathValue("project"); {
	case !isKnown:
		return refusal(401, "Unauthorized")
	case project != "" && project != labProject:
		return refusal(404, "Project Not Found")
	case iid > len(c.mrs):
		return refusal(404, "Not found")
	case c.r.Method != http.MethodGet && account == labReader:
		return 403, object{"error": "insufficient_scope", "scope": "api"}
	case iid > 0:
		c.mr = c.mrs[iid-1]
	}
	if id := c.r.PathValue("thread"); id != "" {
		i := slices.IndexFunc(c.mr.discussions, func(d *labDiscussion) bool { return d.id == id })
		if i < 0 {
			return refusal(404, "Discussion Not Found")
		}
		c.thread = c.mr.discussions[i]
	}
	if c.r.Method == http.MethodPost || c.r.Method == http.MethodPut {
		if err := json.NewDecoder(c.r.Body).Decode(&c.sent); err != nil {
			return refusal(400, err.Error())
		}
		c.tick()
	}
	c.account = account
	return handle(c)
}

// page has room for 20 at most, so that every list of some length is paged.
func (c labCall) page(all []object) (int, any) {
	const size = 20
	number, _ := strconv.Atoi(cmp.Or(c.r.FormValue("page"), "1"))
	c.header.Set("X-Page", strconv.Itoa(number))
	c.header.Set("X-Next-Page", "")
	if number*size < len(all) {
		c.header.Set("X-Next-Page", strconv.Itoa(number+1))
	}
	return 200, append([]object{}, all[min((number-1)*size, len(all)):min(number*size, len(all))]...)
}

func (c labCall) user() (int, any) {
	return 200, object{"id": 1, "username": c.account, "bot": strings.Contains(c.account, "_bot")}
}

func (c labCall) listMerged() (int, any) {
	var all []object
	for _, mr := range slices.SortedFunc(slices.Values(c.mrs), func(a, b *labMR) int { return b.updatedAt.Compare(a.updatedAt) }) {
		if sha := c.r.PathValue("sha"); sha == "" && mr.state == c.r.FormValue("state") || sha != "" && sha == mr.merge {
			listed := c.showMR(mr)
			delete(listed, "diff_refs")
			all = append(all, listed)
		}
	}
	return c.page(all)
}

func (c labCall) file() (int, any) {
	return 200, object{"encoding": "base64", "content": []byte(c.git("show", c.r.FormValue("ref")+":"+c.r.PathValue("path")))}
}

func (c labCall) versions() (int, any) {
	var all []object
	for i, v := range c.mr.versions {
		all = append(all, object{
			"id": len(c.mr.versions) - i, "created_at": v.createdAt,
			"head_commit_sha": v.Head, "base_commit_sha": v.Base, "start_commit_sha": v.Start,
		})
	}
	return c.page(all)
}

func (c labCall) diffs() (int, any) {
	var all []object
	v := c.mr.versions[0]
	for _, f := range c.files(v.Base, v.Head) {
		shown := object{
			"old_path": f.oldPath, "new_path": f.newPath, "diff": "", "collapsed": c.folds,
			"new_file": f.status == "A", "deleted_file": f.status == "D", "renamed_file": f.status == "R",
		}
		if !c.folds {
			shown["diff"] = c.patch(v.Base, v.Head, f, "-U3")
		}
		all = append(all, shown)
	}
	return c.page(all)
}

func (c labCall) discussions() (int, any) {
	var all []object
	for _, d := range c.mr.discussions {
		all = append(all, c.showDiscussion(d))
	}
	return c.page(all)
}

func (c labCall) comment() (int, any) {
	if at := c.sent.Position; at != nil && at.Type == "text" {
		right := *at
		isCurrent := at.labRefs == c.mr.versions[0].labRefs
		if !isCurrent || at.NewLine == nil && at.OldLine == nil || !c.complete(&right) || !reflect.DeepEqual(*at, right) {
			return refusal(400, `Bad request - Note {:line_code=>["must be a valid line code"]}`)
		}
	}
	return 201, c.showDiscussion(c.discuss(c.mr, c.account, c.sent.Body, c.sent.Position))
}

func (c labCall) note() (int, any) {
	d := c.discuss(c.mr, c.account, c.sent.Body, nil)
	d.isIndividual = true
	return 201, c.showNote(d, d.notes[0])
}

func (c labCall) reply() (int, any) {
	c.thread.isIndividual = false
	return 201, c.showNote(c.thread, c.addNote(c.thread, c.account, c.sent.Body))
}

func (c labCall) resolve() (int, any) {
	switch {
	case !c.sent.Resolved:
		c.thread.resolvedBy = ""
	case c.thread.resolvedBy == "":
		c.thread.resolvedBy, c.thread.resolvedAt = c.account, c.now
	}
	isOpen := func(d *labDiscussion) bool { return !d.isIndividual && d.resolvedBy == "" }
	if !slices.ContainsFunc(c.mr.discussions, isOpen) {
		d := c.discuss(c.mr, c.account, "resolved all threads", nil)
		d.isIndividual, d.notes[0].isSystem = true, true
	}
	return 200, c.showDiscussion(c.thread)
}

func (c labCall) edit() (int, any) {
	for _, d := range c.mr.discussions {
		switch i := slices.IndexFunc(d.notes, func(n *labNote) bool { return fmt.Sprint(n.id) == c.r.PathValue("note") }); {
		case i < 0:
		case d.notes[i].author != c.account:
			return refusal(403, "Forbidden")
		case c.r.Method == http.MethodDelete:
			d.notes = slices.Delete(d.notes, i, i+1)
			c.mr.discussions = slices.DeleteFunc(c.mr.discussions, func(d *labDiscussion) bool { return len(d.notes) == 0 })
			return 204, nil
		default:
			c.setBody(d.notes[i], c.sent.Body)
			return 200, c.showNote(d, d.notes[i])
		}
	}
	return refusal(404, "Note Not Found")
}

func (g *gitLab) showMR(mr *labMR) object {
	notes := 0
	for _, d := range mr.discussions {
		notes += len(slices.DeleteFunc(slices.Clone(d.notes), func(n *labNote) bool { return n.isSystem }))
	}
	shown := object{
		"id": 500 + mr.iid, "iid": mr.iid, "title": fmt.Sprint("Change ", mr.iid), "state": mr.state,
		"author": object{"username": mr.author}, "target_branch": "main", "user_notes_count": notes, "updated_at": mr.updatedAt,
		"sha": mr.versions[0].Head, "diff_refs": mr.versions[0].labRefs, "merge_commit_sha": nil, "squash_commit_sha": nil,
		"merged_at": nil, "web_url": fmt.Sprintf("%s/%s/-/merge_requests/%d", g.url, labProject, mr.iid),
	}
	if mr.state == "merged" {
		shown["merged_at"] = mr.mergedAt
	}
	if mr.merge != "" && mr.merge != mr.versions[0].Head {
		shown["merge_commit_sha"] = mr.merge
	}
	return shown
}

func (g *gitLab) showDiscussion(d *labDiscussion) object {
	var notes []object
	for _, n := range d.notes {
		notes = append(notes, g.showNote(d, n))
	}
	return object{"id": d.id, "individual_note": d.isIndividual, "notes": notes}
}

func (g *gitLab) showNote(d *labDiscussion, n *labNote) object {
	isResolvable := !d.isIndividual && !n.isSystem
	shown := object{
		"id": n.id, "type": nil, "body": n.body, "author": object{"username": n.author}, "created_at": n.createdAt,
		"system": n.isSystem, "noteable_type": "MergeRequest", "resolvable": isResolvable, "internal": false,
	}
	if d.position != nil {
		shown["type"], shown["position"] = "DiffNote", d.position
	} else if !d.isIndividual {
		shown["type"] = "DiscussionNote"
	}
	if isResolvable {
		shown["resolved"], shown["resolved_by"], shown["resolved_at"] = false, nil, nil
	}
	if isResolvable && d.resolvedBy != "" {
		shown["resolved"], shown["resolved_by"], shown["resolved_at"] = true, object{"username": d.resolvedBy}, d.resolvedAt
	}
	return shown
}
