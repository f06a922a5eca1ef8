package mine

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"math"
	"os"
	"path/filepath"
	"slices"
	"time"

	"dokimi/internal/forge"
	"dokimi/internal/record"
	"dokimi/internal/sys/disk"
	"dokimi/internal/sys/parallel"
)

// Recorder reads a project's merged pull requests from its forge.
type Recorder struct {
	Client  forge.Client
	Project string
	Jobs    int
	// Cache is a folder for this project alone, or "". It lets a recording resume, and a later one ask for less.
	Cache string
	// Progress is told how many pull requests are read, and how many listed.
	Progress func(read, listed int)
}

// Record hands on the pull requests of a window, the last merged first.
func (r Recorder) Record(ctx context.Context, window Window, rules Rules, emit func(forge.PullRequest) error) error {
	next, stop := iter.Pull2(r.merged(ctx, window.Since))
	defer stop()
	q := queue{next: next, window: window, grew: func(listed int) { r.Progress(0, listed) }}
	read := 0
	for wanted := cmp.Or(window.Last, math.MaxInt); wanted > 0; {
		batch, err := q.take(wanted)
		if err != nil || len(batch) == 0 {
			return err
		}
		listed := read + len(batch)
		err = parallel.Map(ctx, r.Jobs, parallel.Each(batch), r.read, func(pr forge.PullRequest) error {
			read++
			r.Progress(read, listed)
			if counts, err := rules.Counts(pr); window.Last > 0 && !counts {
				return err
			}
			wanted--
			return emit(pr)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// merged lists once each pull request that was updated since some time. One that is updated
// meanwhile jumps to a page that has been read, so a second pass looks at the first pages again.
func (r Recorder) merged(ctx context.Context, since time.Time) iter.Seq2[forge.Listed, error] {
	return func(yield func(forge.Listed, error) bool) {
		seen, newest := map[int]bool{}, since
		for range 2 {
			oldest := newest
			for listed, err := range r.Client.Merged(ctx) {
				if err == nil && listed.UpdatedAt.Before(oldest) {
					break
				}
				if !seen[listed.Number] && !yield(listed, err) {
					return
				}
				seen[listed.Number] = true
				if listed.UpdatedAt.After(newest) {
					newest = listed.UpdatedAt
				}
			}
		}
	}
}

// queue turns a list by last update into one by merge, and reads no more of it than it must.
type queue struct {
	next   func() (forge.Listed, error, bool)
	window Window
	grew   func(listed int)
	held   []forge.Listed
	// horizon is the last update that was listed. Nothing further down was merged later.
	horizon time.Time
}

// take returns the next pull requests, up to some number.
func (q *queue) take(count int) ([]forge.Listed, error) {
	for len(q.held) < count || q.held[count-1].MergedAt.Before(q.horizon) {
		listed, err, more := q.next()
		if err != nil {
			return nil, err
		} else if !more {
			break
		}
		q.horizon = listed.UpdatedAt
		cannotCount := q.window.Last > 0 && listed.Threadless
		if q.window.Holds(listed.MergedAt) && !cannotCount {
			at, _ := slices.BinarySearchFunc(q.held, listed, func(a, b forge.Listed) int {
				return cmp.Or(b.MergedAt.Compare(a.MergedAt), b.Number-a.Number)
			})
			q.held = slices.Insert(q.held, at, listed)
			q.grew(len(q.held))
		}
	}
	taken := slices.Clone(q.held[:min(count, len(q.held))])
	q.held = q.held[len(taken):]
	return taken, nil
}

// cached is a pull request as it was when its list gave some stamp.
type cached struct {
	Stamp string            `json:"stamp"`
	PR    forge.PullRequest `json:"pr"`
}

func (r Recorder) read(ctx context.Context, listed forge.Listed) (forge.PullRequest, error) {
	path := filepath.Join(r.Cache, fmt.Sprint(listed.Number, ".json"))
	var kept cached
	if data, err := os.ReadFile(path); r.Cache != "" && err == nil && json.Unmarshal(data, &kept) == nil {
		mayHaveChanged := listed.Blind && len(kept.PR.Threads) > 0
		if kept.Stamp == listed.Stamp && !mayHaveChanged {
			return kept.PR, nil
		}
	}
	pr, err := r.Read(ctx, listed.Number)
	pr.Viewer = forge.Account{} // the next run may have another token
	if err != nil || r.Cache == "" {
		return pr, err
	}
	data, err := json.Marshal(cached{listed.Stamp, pr})
	if err == nil {
		err = disk.WriteFile(path, data)
	}
	return pr, err
}

// Read asks the forge for one pull request, and never the cache.
func (r Recorder) Read(ctx context.Context, number int) (forge.PullRequest, error) {
	pr, err := r.Client.Read(ctx, forge.Target{Repo: record.Optional(r.Project), Number: number})
	if err != nil {
		return pr, fmt.Errorf("%s#%d: %w", r.Project, number, err)
	}
	return pr, nil
}
