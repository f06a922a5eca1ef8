package gitea

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"

	"dokimi/internal/forge"
	"dokimi/internal/record"
)

type client struct {
	*forge.HTTP

	mu     sync.Mutex // guards what follows
	viewer *forge.Account
	// threads are those that were read last, by their id. A write acts on them.
	threads map[string]*thread
	// lacks holds the calls that the server has turned out not to have.
	lacks map[string]bool
}

type user struct{ Login string }

func (u user) account() forge.Account { return parseAccount(u.Login, false) }

type pull struct {
	Number       int
	Title, State string
	URL          string `json:"html_url"`
	User         user
	Base, Head   struct{ Ref, SHA string }
	Merged       bool
	MergeBase    string    `json:"merge_base"`
	Merge        string    `json:"merge_commit_sha"`
	MergedAt     time.Time `json:"merged_at"`
	UpdatedAt    time.Time `json:"updated_at"`
	Comments     int
	Reviews      int `json:"review_comments"`
}

// comment is a review, a comment of one, or a note.
type comment struct {
	ID        int64
	User      user
	Body      string
	URL       string    `json:"html_url"`
	CreatedAt time.Time `json:"created_at"`

	Path     string
	NewLine  int    `json:"position"`
	OldLine  int    `json:"original_position"`
	Hunk     string `json:"diff_hunk"`
	Resolver user
	review   *review
}

type review struct {
	comment
	State       string
	Commit      string    `json:"commit_id"`
	Comments    int       `json:"comments_count"`
	SubmittedAt time.Time `json:"submitted_at"`
}

func (c comment) neutral() forge.Comment {
	return forge.Comment{
		ID: fmt.Sprint(c.ID), Author: c.User.account(), Body: c.Body, URL: record.Optional(c.URL), CreatedAt: forge.Timestamp(c.CreatedAt),
	}
}

// in returns a path below a project.
func in[S ~string](project S, format string, args ...any) string {
	owner, name, _ := strings.Cut(string(project), "/")
	return "/repos/" + url.PathEscape(owner) + "/" + url.PathEscape(name) + fmt.Sprintf(format, args...)
}

// isLastPage goes by the total, since a short page need not be the last.
func isLastPage(page forge.Response, onPage, inAll int) bool {
	total, err := strconv.Atoi(page.Header("X-Total-Count"))
	return onPage == 0 || err == nil && inAll >= total
}
