package github

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"dokimi/internal/forge"
	"dokimi/internal/record"
	"dokimi/internal/stream"
)

// Saved is an index of what gh api wrote. The pieces of pull requests are spooled, since
// a piece of any of them may come on the last page.
type Saved struct {
	spool    *forge.Spool
	entries  []*entry
	byNumber map[int][]*entry
	problems []string
	// open holds, for each repository, the last page of its list of pull requests.
	open       map[record.Optional]lastPage
	lastListed record.Optional
	// sawComments says that some piece holds review comments, or counts them.
	sawComments bool
}

type lastPage struct {
	listing
	at stream.Position
}

type entry struct {
	forge.Entry
	pieces []spooled
}

type spooled struct {
	forge.Span
	kind kind
	// failure is GitHub's error about the piece.
	failure string
}

// NewSaved returns an empty index.
func NewSaved(spool *forge.Spool) *Saved {
	return &Saved{spool: spool, byNumber: map[int][]*entry{}, open: map[record.Optional]lastPage{}}
}

var errOnlyError = errors.New("GitHub answered with an error and no pull request")

// Add takes the next page, or the error that came in its place.
func (s *Saved) Add(object stream.Object, err error) error {
	if err == nil {
		err = s.add(object)
	}
	// The pages before an error page are good, and may have taken an hour to get.
	isErrorPage := errors.Is(err, errOnlyError) || errors.Is(err, stream.ErrHTML)
	if isErrorPage && len(s.entries) > 0 {
		s.problems = append(s.problems, fmt.Sprintf("incomplete: %v", err))
		return nil
	}
	return err
}

// Finish returns the pull requests in the order of their first appearance, and what is wrong with the whole.
func (s *Saved) Finish() (entries []*forge.Entry, problems []string) {
	for _, e := range s.entries {
		e.Load = func() (forge.PullRequest, error) { return s.load(e) }
		entries = append(entries, &e.Entry)
	}
	s.checkListings()
	s.checkEmpty()
	return entries, s.problems
}

func (s *Saved) add(object stream.Object) error {
	response := gjson.ParseBytes(object.JSON)
	if response.Get("type").Str == record.TypePR {
		return object.Errorf("this is the output of dokimi-mine, not a recording")
	}
	var p page
	p.collect(response, "", "")
	failures := apiErrors(response)
	if len(failures) > 0 && len(p.pieces) == 0 {
		return object.Errorf("%w: %s; record it again", errOnlyError, failures[0].message)
	}
	for _, failure := range failures {
		if !slices.ContainsFunc(p.pieces, failure.concerns) {
			s.problem(object.At, "incomplete: GitHub's answer has an error: %s; record it again, in smaller pages if it was too heavy", failure.message)
		}
	}
	if p.threadless > 0 {
		s.problem(object.At, "%s", lacksField("a pull request", "reviewThreads"))
	}
	for _, found := range p.pieces {
		if found.key.Number <= 0 {
			return object.Errorf("%s", lacksField("a pull request or comment", numberField(found.kind)))
		}
		span, err := s.spool.Add(found.json)
		if err != nil {
			return err
		}
		stored := spooled{Span: span, kind: found.kind}
		if i := slices.IndexFunc(failures, func(e apiError) bool { return e.concerns(found) }); i >= 0 {
			stored.failure = strings.Clone(failures[i].message)
		}
		entry := s.entry(found.key)
		entry.pieces = append(entry.pieces, stored)
		if at, err := time.Parse(time.RFC3339, found.mergedAt); err == nil {
			entry.MergedAt = at
		}
		s.lastListed = entry.Key.Repo
		s.sawComments = s.sawComments || found.kind == graphQLPull || found.kind == restPullComment ||
			gjson.Get(found.json, "review_comments").Exists()
	}
	if p.listing != nil {
		s.open[s.lastListed] = lastPage{*p.listing, object.At}
	}
	return nil
}

func numberField(k kind) string {
	if k == graphQLPull || k == restPull {
		return "number"
	}
	return "pull_request_url"
}

func (s *Saved) problem(at stream.Position, format string, args ...any) {
	s.problems = append(s.problems, fmt.Sprintf("%s: %s", at, fmt.Sprintf(format, args...)))
}

// entry finds or adds a pull request. A piece that does not name its repository
// belongs to the latest pull request with its number.
func (s *Saved) entry(key record.PRKey) *entry {
	for _, entry := range slices.Backward(s.byNumber[key.Number]) {
		if entry.Key.Repo == "" {
			entry.Key.Repo = key.Repo
		}
		if key.Repo == "" || strings.EqualFold(string(entry.Key.Repo), string(key.Repo)) {
			return entry
		}
	}
	entry := &entry{Entry: forge.Entry{Key: key}}
	s.entries = append(s.entries, entry)
	s.byNumber[key.Number] = append(s.byNumber[key.Number], entry)
	return entry
}

func (s *Saved) checkListings() {
	first := len(s.problems)
	for _, last := range s.open {
		switch {
		case last.more:
			s.problem(last.at, "incomplete: the last page of pull requests has hasNextPage; record again with gh api --paginate")
		case last.total > len(s.entries):
			s.problem(last.at, "incomplete: only %d of %d pull requests are recorded; a search gives at most 1,000, "+
				"so record shorter periods, or use the query of dokimi-mine --print-query with no dates",
				len(s.entries), last.total)
		}
	}
	slices.Sort(s.problems[first:])
}

// checkEmpty notices a call to gh that failed and left an empty file.
func (s *Saved) checkEmpty() {
	switch {
	case len(s.entries) == 0:
		s.problems = append(s.problems, "the input holds no pull request; dokimi-record records them")
	case !s.sawComments:
		s.problems = append(s.problems, "the input holds no review comment; also name a recording of pulls/comments")
	}
}
