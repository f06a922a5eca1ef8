package github

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"dokimi/internal/forge"
	"dokimi/internal/record"
	"dokimi/internal/stream"
)

// Saved is an index of what gh api wrote. The pieces of pull requests are spooled, since
// a piece of any of them may come on the last page.
type Saved struct {
	spool    *forge.Spool
	entries  []*forge.Entry
	byNumber map[int][]*forge.Entry
	piecesOf map[*forge.Entry][]piece
	problems []string
	// lastPages holds, for each repository, the last page of its list of pull requests.
	lastPages  map[record.Optional]lastPage
	lastListed record.Optional
	// sawComments says that some piece holds review comments, or counts them.
	sawComments bool
}

type lastPage struct {
	at    stream.Position
	more  bool
	total int
}

type piece struct {
	forge.Span
	kind kind
	// failure is GitHub's error about the piece.
	failure string
}

// NewSaved returns an empty index.
func NewSaved(spool *forge.Spool) *Saved {
	return &Saved{
		spool: spool, byNumber: map[int][]*forge.Entry{}, piecesOf: map[*forge.Entry][]piece{}, lastPages: map[record.Optional]lastPage{},
	}
}

var errOnlyError = errors.New("GitHub answered with an error and no pull request")

// Add takes the next page, or the error that came in its place.
func (s *Saved) Add(object stream.Object, err error) error {
	if err == nil {
		err = s.addPage(object)
	}
	// The pages before an error page are good, and may have taken an hour to get.
	isErrorPage := errors.Is(err, errOnlyError) || errors.Is(err, stream.ErrHTML)
	if isErrorPage && len(s.entries) > 0 {
		s.problem("incomplete: %v", err)
		return nil
	}
	return err
}

func (s *Saved) addPage(object stream.Object) error {
	if object.Type() == record.TypePR {
		return object.Errorf("this is the output of dokimi-mine, not a recording")
	}
	response := gjson.ParseBytes(object.JSON)
	p := page{Saved: s, Object: object, failures: apiErrors(response)}
	if err := p.collect(response, "", ""); err != nil {
		return err
	}
	for _, failure := range p.failures {
		if p.pieces == 0 {
			return object.Errorf("%w: %s; record it again", errOnlyError, failure.message)
		} else if !failure.isOfAPiece {
			s.problem("%s: incomplete: GitHub's answer has an error: %s; record it again, in smaller pages if it was too heavy", p.At, failure.message)
		}
	}
	if p.hasThreadless {
		s.problem("%s: %s", p.At, lacksField("a pull request", "reviewThreads"))
	}
	return nil
}

func (s *Saved) problem(format string, args ...any) {
	s.problems = append(s.problems, fmt.Sprintf(format, args...))
}

// entry finds or adds a pull request. A piece that does not name its repository
// belongs to the latest pull request with its number.
func (s *Saved) entry(key record.PRKey) *forge.Entry {
	for _, e := range slices.Backward(s.byNumber[key.Number]) {
		if e.Key.Repo == "" {
			e.Key.Repo = key.Repo
		}
		if key.Repo == "" || strings.EqualFold(string(e.Key.Repo), string(key.Repo)) {
			return e
		}
	}
	e := &forge.Entry{Key: key}
	e.Load = func() (forge.PullRequest, error) { return s.load(e) }
	s.entries, s.byNumber[key.Number] = append(s.entries, e), append(s.byNumber[key.Number], e)
	return e
}

// Finish returns the pull requests in the order of their first appearance, and what is wrong with the whole.
func (s *Saved) Finish() (entries []*forge.Entry, problems []string) {
	for _, repo := range slices.Sorted(maps.Keys(s.lastPages)) {
		if last := s.lastPages[repo]; last.more {
			s.problem("%s: incomplete: the last page of pull requests has hasNextPage; record again with gh api --paginate", last.at)
		} else if last.total > len(s.entries) {
			s.problem("%s: incomplete: only %d of %d pull requests are recorded; a search gives at most 1,000, "+
				"so record shorter periods, or use dokimi-record", last.at, len(s.entries), last.total)
		}
	}
	if len(s.entries) == 0 { // as when a call to gh has failed, and left an empty file
		s.problem("the input holds no pull request; dokimi-record records them")
	} else if !s.sawComments {
		s.problem("the input holds no review comment; also name a recording of pulls/comments")
	}
	return s.entries, s.problems
}
