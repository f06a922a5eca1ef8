package gitlab

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"sync"
	"time"

	"dokimi/internal/forge"
	"dokimi/internal/record"
)

type client struct {
	*forge.HTTP

	// mutex guards what is asked for once: the token's account, and the diff that is getting comments.
	mutex  sync.Mutex
	viewer *forge.Account
	diff   mergeDiff
}

func (c *client) projectOf(t forge.Target) string { return cmp.Or(string(t.Repo), c.Project) }

func projectPath(project string) string { return "/projects/" + url.PathEscape(project) }

func (c *client) path(t forge.Target) string {
	return fmt.Sprintf("%s/merge_requests/%d", projectPath(c.projectOf(t)), t.Number)
}

// isLastPage does not trust the headers to be there: a proxy may drop them, and the list must not pass for whole then.
func isLastPage(page forge.Response, onPage, _ int) bool {
	if page.Header("X-Page") == "" && onPage == 100 {
		return false
	}
	return page.Header("X-Next-Page") == ""
}

func list[T any](ctx context.Context, c *client, path string) ([]T, error) {
	var all []T
	for item, err := range forge.Pages[T](ctx, c.HTTP, path+"?per_page=100", isLastPage) {
		if err != nil {
			return nil, err
		}
		all = append(all, item)
	}
	return all, nil
}

type user struct {
	Username string `json:"username"`
	// Bot is told only of the token's own account.
	Bot bool `json:"bot"`
}

type mergeRequest struct {
	IID          int             `json:"iid"`
	Title        record.Optional `json:"title"`
	WebURL       record.Optional `json:"web_url"`
	State        string          `json:"state"`
	Author       user            `json:"author"`
	TargetBranch record.Optional `json:"target_branch"`
	SHA          record.Optional `json:"sha"`
	MergeCommit  record.Optional `json:"merge_commit_sha"`
	SquashCommit record.Optional `json:"squash_commit_sha"`
	DiffRefs     diffRefs        `json:"diff_refs"`
	MergedAt     time.Time       `json:"merged_at"`
	UpdatedAt    time.Time       `json:"updated_at"`
	Notes        *int            `json:"user_notes_count"`
}

// diffRefs name a diff from Base to Head. Start is the target branch's tip at that time.
type diffRefs struct {
	Base  record.Optional `json:"base_sha"`
	Start record.Optional `json:"start_sha"`
	Head  record.Optional `json:"head_sha"`
}

// version is a merge request after one push.
type version struct {
	Head      record.Optional `json:"head_commit_sha"`
	CreatedAt time.Time       `json:"created_at"`
}

type discussion struct {
	ID    record.Optional `json:"id"`
	Notes []note          `json:"notes"`
}

type note struct {
	ID         int64     `json:"id"`
	Body       string    `json:"body"`
	Author     user      `json:"author"`
	CreatedAt  time.Time `json:"created_at"`
	System     bool      `json:"system"`
	Internal   bool      `json:"internal"`
	Position   *position `json:"position"`
	Resolvable bool      `json:"resolvable"`
	Resolved   bool      `json:"resolved"`
	ResolvedBy user      `json:"resolved_by"`
	ResolvedAt time.Time `json:"resolved_at"`
}

// position has NewLine unless the line is removed, and OldLine unless it is added.
type position struct {
	diffRefs
	Type    string `json:"position_type"`
	OldPath string `json:"old_path"`
	NewPath string `json:"new_path"`
	OldLine int    `json:"old_line,omitempty"`
	NewLine int    `json:"new_line,omitempty"`
	Range   struct {
		Start diffLine `json:"start"`
		End   diffLine `json:"end"`
	} `json:"line_range,omitzero"`
}

// diffLine's Code is a hash of the path, and the line's place on the old and the new side, joined by "_".
type diffLine struct {
	Code string `json:"line_code"`
}
