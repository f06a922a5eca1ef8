package gitlab

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"net/url"
	"slices"

	"dokimi/internal/forge"
	"dokimi/internal/marker"
	"dokimi/internal/record"
)

const merged = "merged"

func (c *client) Read(ctx context.Context, t forge.Target) (pr forge.PullRequest, err error) {
	var r reading
	if r.viewer, err = c.readViewer(ctx); err != nil {
		return pr, err
	}
	if r.mr, err = c.readMergeRequest(ctx, t); err != nil {
		return pr, err
	}
	discussions, err := list[discussion](ctx, c, c.path(t)+"/discussions")
	if err != nil {
		return pr, err
	}
	// These come last, so that they have each version to which a push has just moved a thread.
	if r.versions, err = list[version](ctx, c, c.path(t)+"/versions"); err != nil {
		return pr, err
	}
	pr = r.pullRequest(discussions)
	pr.Repo = record.Optional(c.projectOf(t))
	return pr, nil
}

func (c *client) readViewer(ctx context.Context) (forge.Account, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.viewer == nil {
		var own user
		if _, err := c.Get(ctx, "/user", &own); err != nil {
			return forge.Account{}, err
		}
		c.viewer = new(parseAccount(own.Username, own.Bot))
	}
	return *c.viewer, nil
}

func (c *client) readMergeRequest(ctx context.Context, t forge.Target) (mr mergeRequest, err error) {
	if _, err = c.Get(ctx, c.path(t), &mr); err == nil && mr.IID != t.Number {
		err = c.Errorf(forge.Refused, "the answer is no merge request; check that %s is GitLab", c.URL)
	}
	if err != nil {
		return mr, fmt.Errorf("reading %s!%d: %w", c.projectOf(t), t.Number, err)
	}
	return mr, nil
}

func (c *client) Merged(ctx context.Context) iter.Seq2[forge.Listed, error] {
	return func(yield func(forge.Listed, error) bool) {
		path := projectPath(c.Project) + "/merge_requests?state=merged&order_by=updated_at&sort=desc&per_page=100"
		for mr, err := range forge.Pages[mergeRequest](ctx, c.HTTP, path, isLastPage) {
			if !yield(mr.listed(), err) {
				return
			}
		}
	}
}

func (mr mergeRequest) listed() forge.Listed {
	listed := forge.Listed{Number: mr.IID, MergedAt: mr.MergedAt, UpdatedAt: mr.UpdatedAt, Stamp: mr.UpdatedAt.UTC().String(), Blind: true}
	if mr.MergedAt.IsZero() { // as in old and imported ones
		listed.MergedAt = mr.UpdatedAt
	}
	if mr.Notes != nil {
		listed.Stamp, listed.Threadless = fmt.Sprint(listed.Stamp, " ", *mr.Notes), *mr.Notes == 0
	}
	return listed
}

func (c *client) Brought(ctx context.Context, commit string) (numbers []int, err error) {
	all, err := list[mergeRequest](ctx, c, projectPath(c.Project)+"/repository/commits/"+url.PathEscape(commit)+"/merge_requests")
	for _, mr := range all {
		if mr.State == merged {
			numbers = append(numbers, mr.IID)
		}
	}
	return numbers, err
}

// reading is what the discussions of a merge request are read against.
type reading struct {
	viewer forge.Account
	mr     mergeRequest
	// versions has the newest first.
	versions []version
}

func (r reading) pullRequest(discussions []discussion) forge.PullRequest {
	pr := forge.PullRequest{PRRef: r.ref(), Viewer: r.viewer, Before: r.before()}
	var notes []note
	for _, d := range discussions {
		spoken := slices.DeleteFunc(slices.Clone(d.Notes), func(n note) bool { return n.System || n.Internal })
		if len(spoken) > 0 && spoken[0].Position != nil {
			pr.Threads = append(pr.Threads, r.thread(d, spoken))
		} else {
			notes = append(notes, spoken...)
		}
	}
	slices.SortStableFunc(notes, func(a, b note) int { return a.CreatedAt.Compare(b.CreatedAt) })
	for _, n := range notes {
		pr.Notes = r.addNote(pr.Notes, r.comment(n))
	}
	return pr
}

func (r reading) ref() record.PRRef {
	mr := r.mr
	ref := record.PRRef{
		Number: mr.IID, Title: mr.Title, URL: mr.WebURL, Author: parseAccount(mr.Author.Username, false).Login,
		State: record.StateOpen, BaseRef: mr.TargetBranch, Base: mr.DiffRefs.Start, Head: mr.SHA,
	}
	switch mr.State {
	case "closed":
		ref.State = record.StateClosed
	case merged: // a fast-forward makes no commit
		ref.State, ref.Merge, ref.MergedAt = record.StateMerged, cmp.Or(mr.MergeCommit, mr.SquashCommit, mr.SHA), forge.Timestamp(mr.MergedAt)
	}
	return ref
}

// before is the head before the last push, which no variable of a merge request's pipeline tells.
func (r reading) before() record.Optional {
	isPastHead := false
	for _, v := range r.versions {
		if isPastHead && v.Head != r.mr.SHA {
			return v.Head
		}
		isPastHead = isPastHead || v.Head == r.mr.SHA
	}
	return ""
}

// addNote lets a summary supersede an earlier one, which a new token was not allowed to edit.
func (r reading) addNote(notes []forge.Comment, added forge.Comment) []forge.Comment {
	if mark, _, _ := marker.Parse(added.Body); mark.Summary {
		notes = slices.DeleteFunc(notes, func(earlier forge.Comment) bool {
			old, _, _ := marker.Parse(earlier.Body)
			return old.Summary && old.Name == mark.Name && earlier.Author == added.Author
		})
	}
	return append(notes, added)
}

func (r reading) comment(n note) forge.Comment {
	id, body := fmt.Sprint(n.ID), asWritten(n.Body)
	_, _, isMarked := marker.Parse(body)
	return forge.Comment{
		ID: id, Author: r.account(n.Author, isMarked), Body: body,
		URL: r.mr.WebURL + record.Optional("#note_"+id), CreatedAt: forge.Timestamp(n.CreatedAt),
	}
}

// account gives the viewer what the bot did with an earlier token. Each token of a project or group has
// an account of its own, which is deleted some time after it.
func (r reading) account(who user, isMarked bool) forge.Account {
	family := tokenAccount.FindString(string(r.viewer.Login))
	isKin := family != "" && (tokenAccount.FindString(who.Username) == family || who.Username == ghost)
	if isMarked && isKin || record.SameLogin(r.viewer.Login, record.Optional(who.Username)) {
		return r.viewer
	}
	return parseAccount(who.Username, false)
}
