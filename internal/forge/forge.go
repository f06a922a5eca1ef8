// Package forge is the seam between our jobs and the servers that host pull requests.
// Each forge has a package below this one, and nothing outside that package knows its habits.
package forge

import (
	"context"
	"iter"
	"strings"
	"time"

	"dokimi/internal/record"
)

// Forge is one kind of server.
type Forge struct {
	Dialect
	// Hosts are its public servers. HostVariable may name one more.
	Hosts        []string
	HostVariable string
	// ReadJob tells whether the environment is that of a CI on this forge, and what it says.
	ReadJob func(getenv func(string) string) (job Job, inCI bool, err error)
	// Access completes a site that has a URL: with its API if it has none, and with its token.
	Access    func(site Site, getenv func(string) string) Site
	NewClient func(*HTTP) Client
}

// Dialect is all that the offline stages need to know.
type Dialect struct {
	// Name is the value of --forge, and Title the name in a sentence.
	Name, Title string
	// MaxBody is the size of the longest comment, in bytes.
	MaxBody int
	// Batch is the most comments that one call of Client.Comment takes.
	Batch int
	// Ranges says that a comment can be on several lines.
	Ranges bool
	// AnyLine says that a changed file takes comments outside its hunks too.
	AnyLine bool
	// TakesComments reports whether a file's diff of this size can be commented on.
	TakesComments func(lines, bytes int) bool
	// Fence labels a suggestion for a comment's last line and so many above it. It is "" where there are no suggestions.
	Fence func(above int) string
	// Live is a regular expression for what the forge acts on in prose, beyond what all do. It may be empty.
	Live string
	// HeadRefs lists the names under which a clone may hold a pull request's head. The first is the server's.
	HeadRefs func(number int) []string
	// Account reads a login in any of its spellings, and knows a bot's.
	Account func(login string, bot bool) Account
	// ToWrite and ToResolve name the permissions that a token needs.
	ToWrite, ToResolve string
}

// CommonMaxBody is the size of the longest comment that every forge takes.
const CommonMaxBody = 65536

// Site is a project on one server, and the way in.
type Site struct {
	// URL is the server's web address. Neither it nor API ends in a slash.
	URL, API string
	// Named says that the user gave URL, so that no variable overrides it.
	Named   bool
	Project string
	// Token goes to this server only. TokenName is the variable that holds it, or should.
	Token, TokenName string
	// GitUser goes with the token in git's requests.
	GitUser string
	// Account is the CI's own, for a token that cannot name itself.
	Account string
}

// WithToken returns the site with the token of the first of some variables that is set.
func (s Site) WithToken(getenv func(string) string, variables ...string) Site {
	for _, name := range variables {
		if token := strings.TrimSpace(getenv(name)); token != "" {
			s.Token, s.TokenName = token, name
			break
		}
	}
	return s
}

// Job is what a CI says of its run.
type Job struct {
	// Site has at least its URL and project.
	Site Site
	// Number is 0 outside a pull request.
	Number int
	// Head is never a trial merge. Before is the head before the push, and Base what to compare with. Each may be "".
	Head, Before, Base string
	// Branch is the one that was pushed to, or that a pull request goes into.
	Branch, DefaultBranch string
	// CanPost is false where the token is known to be unable to, as for a fork.
	CanPost bool
	// PostOptions always go to dokimi-post in this CI, and Instead where nothing can be posted.
	PostOptions, Instead []string
}

// Target is a pull request, and the head of it that a write is meant for.
type Target = record.Target

// Client calls one server. Reads are retried, and safe for concurrent use.
// A write is sent once, since a failed one may have landed: package post reads before it tries again.
type Client interface {
	// Read returns the whole of a pull request as it is now, or an error.
	Read(context.Context, Target) (PullRequest, error)
	// Merged lists the project's merged pull requests, the last updated first.
	Merged(context.Context) iter.Seq2[Listed, error]
	// Brought returns the merged pull requests that brought a commit.
	Brought(ctx context.Context, commit string) (numbers []int, err error)

	// Comment opens a thread for each draft. There are at most Dialect.Batch.
	Comment(context.Context, Target, []Draft) error
	Reply(ctx context.Context, t Target, thread, body string) error
	SetResolved(ctx context.Context, t Target, thread string, on bool) error
	// AddNote comments on the pull request as a whole.
	AddNote(ctx context.Context, t Target, body string) error
	// Edit and Delete act on a comment of a thread, or with no thread on a note.
	Edit(ctx context.Context, t Target, thread, comment, body string) error
	Delete(ctx context.Context, t Target, thread, comment string) error
	// Discard deletes the review that Read gave as pending.
	Discard(ctx context.Context, t Target, review string) error
}

// Draft is a comment that opens a thread. StartLine is 0 unless it is on several lines.
type Draft struct {
	Path, Side      string
	StartLine, Line int
	Body            string
}

// Listed is what a list says of a merged pull request.
type Listed struct {
	Number              int
	MergedAt, UpdatedAt time.Time
	// Stamp changes when the pull request does. Blind says that it stays when a thread is resolved or reopened.
	Stamp string
	Blind bool
	// Threadless says that it is known to have no thread.
	Threadless bool
}
