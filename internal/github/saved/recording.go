package saved

import (
	"bufio"
	"errors"
	"fmt"
	"iter"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"dokimi/internal/record"
	"dokimi/internal/stream"
)

// Recording is an index of pull requests whose pieces are spooled to disk, since
// a piece of any of them may come on the last page.
type Recording struct {
	// Problems concern the recording as a whole.
	Problems []string

	spool    *os.File
	buffer   *bufio.Writer
	size     int64
	entries  []*Entry
	byNumber map[int][]*Entry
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

// Entry is the place of one pull request's pieces in the spool.
type Entry struct {
	// MergedAt is zero if the recording does not say.
	MergedAt time.Time
	key      record.PRKey
	pieces   []spooled
}

type spooled struct {
	offset int64
	length int32
	kind   kind
	// failure is GitHub's error about the piece.
	failure string
}

// Read spools a recording, page by page.
func Read(objects iter.Seq2[stream.Object, error]) (*Recording, error) {
	spool, err := os.CreateTemp("", "dokimi-spool-")
	if err != nil {
		return nil, err
	}
	_ = os.Remove(spool.Name()) // where an open file can be removed, even a kill leaves nothing
	r := &Recording{
		spool: spool, buffer: bufio.NewWriterSize(spool, 1<<20),
		byNumber: map[int][]*Entry{}, open: map[record.Optional]lastPage{},
	}
	for object, err := range objects {
		if err == nil {
			err = r.add(object)
		}
		// The pages before an error page are good, and may have taken an hour to get.
		isErrorPage := errors.Is(err, errOnlyError) || errors.Is(err, stream.ErrHTML)
		if isErrorPage && len(r.entries) > 0 {
			r.Problems = append(r.Problems, fmt.Sprintf("incomplete: %v", err))
			continue
		}
		if err != nil {
			return nil, errors.Join(err, r.Close())
		}
	}
	if err := r.buffer.Flush(); err != nil {
		return nil, errors.Join(spoolError(err), r.Close())
	}
	r.checkListings()
	r.checkEmpty()
	return r, nil
}

var errOnlyError = errors.New("GitHub answered with an error and no pull request")

func spoolError(err error) error {
	return fmt.Errorf("spooling the recording: %w; free some space or set TMPDIR", err)
}

// Close removes the spool.
func (r *Recording) Close() error {
	err := r.spool.Close()
	_ = os.Remove(r.spool.Name()) // gone already, except on Windows
	return err
}

// Entries lists the pull requests in the order of their first appearance.
func (r *Recording) Entries() []*Entry { return r.entries }

func (r *Recording) add(object stream.Object) error {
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
			r.problem(object.At, "incomplete: GitHub's answer has an error: %s; record it again, in smaller pages if it was too heavy", failure.message)
		}
	}
	if p.threadless > 0 {
		r.problem(object.At, "%s", lacksField("a pull request", "reviewThreads"))
	}
	for _, found := range p.pieces {
		if found.key.Number <= 0 {
			return object.Errorf("%s", lacksField("a pull request or comment", numberField(found.kind)))
		}
		stored := spooled{offset: r.size, length: int32(len(found.json)), kind: found.kind}
		if i := slices.IndexFunc(failures, func(e apiError) bool { return e.concerns(found) }); i >= 0 {
			stored.failure = strings.Clone(failures[i].message)
		}
		if _, err := r.buffer.WriteString(found.json); err != nil {
			return spoolError(err)
		}
		r.size += int64(len(found.json))
		entry := r.entry(found.key)
		entry.pieces = append(entry.pieces, stored)
		if at, err := time.Parse(time.RFC3339, found.mergedAt); err == nil {
			entry.MergedAt = at
		}
		r.lastListed = entry.key.Repo
		r.sawComments = r.sawComments || found.kind == graphQLPull || found.kind == restPullComment ||
			gjson.Get(found.json, "review_comments").Exists()
	}
	if p.listing != nil {
		r.open[r.lastListed] = lastPage{*p.listing, object.At}
	}
	return nil
}

func numberField(k kind) string {
	if k == graphQLPull || k == restPull {
		return "number"
	}
	return "pull_request_url"
}

func (r *Recording) problem(at stream.Position, format string, args ...any) {
	r.Problems = append(r.Problems, fmt.Sprintf("%s: %s", at, fmt.Sprintf(format, args...)))
}

// entry finds or adds a pull request. A piece that does not name its repository
// belongs to the latest pull request with its number.
func (r *Recording) entry(key record.PRKey) *Entry {
	for _, entry := range slices.Backward(r.byNumber[key.Number]) {
		if entry.key.Repo == "" {
			entry.key.Repo = key.Repo
		}
		if key.Repo == "" || strings.EqualFold(string(entry.key.Repo), string(key.Repo)) {
			return entry
		}
	}
	entry := &Entry{key: key}
	r.entries = append(r.entries, entry)
	r.byNumber[key.Number] = append(r.byNumber[key.Number], entry)
	return entry
}

func (r *Recording) checkListings() {
	first := len(r.Problems)
	for _, last := range r.open {
		switch {
		case last.more:
			r.problem(last.at, "incomplete: the last page of pull requests has hasNextPage; record again with gh api --paginate")
		case last.total > len(r.entries):
			r.problem(last.at, "incomplete: only %d of %d pull requests are recorded; a search gives at most 1,000, "+
				"so record shorter periods, or use the query of dokimi-mine --print-query with no dates",
				len(r.entries), last.total)
		}
	}
	slices.Sort(r.Problems[first:])
}

// checkEmpty notices a call to gh that failed and left an empty file.
func (r *Recording) checkEmpty() {
	switch {
	case len(r.entries) == 0:
		r.Problems = append(r.Problems, "the input holds no pull request; --print-query gives the query that records them")
	case !r.sawComments:
		r.Problems = append(r.Problems, "the input holds no review comment; also name a recording of pulls/comments")
	}
}
