package plan

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
	"strings"

	"dokimi/internal/diff"
	"dokimi/internal/forge"
	"dokimi/internal/git"
	"dokimi/internal/history"
	"dokimi/internal/record"
)

// pullDiff is a pull request's diff, on whose lines the forge takes a comment.
type pullDiff struct {
	fork    git.ID
	deleted []string
	// files are the changed ones, and hosts those of them that take comments.
	files map[string]*fileDiff
	hosts []*fileDiff
}

type fileDiff struct {
	path string
	// side is the one that has lines, and hunks are on it.
	side         string
	hunks, added []diff.Range
	takesComment bool
}

func readDiff(pr *history.PR, dialect forge.Dialect) (d pullDiff, err error) {
	if d.fork, err = pr.Fork(pr.Head); err != nil {
		return d, err
	}
	if d.fork == "" {
		return d, fmt.Errorf("the pull request's base is %w, so its diff is unknown; fetch the base branch with its history", git.ErrMissing)
	}
	changes, err := pr.Repo.Changes(d.fork, pr.Head)
	if err != nil {
		return d, err
	}
	d.files = map[string]*fileDiff{}
	for _, change := range changes {
		if !change.New.Exists() {
			d.deleted = append(d.deleted, change.Path)
		}
		d.files[change.Path] = &fileDiff{path: change.Path}
	}
	patch, err := pr.Repo.Patch(d.fork, pr.Head, nil, false)
	if err != nil {
		return d, fmt.Errorf("%w; if the clone is partial, git fetch --refetch --no-filter completes it", err)
	}
	for _, file := range diff.ParsePatch(patch) {
		read := readFileDiff(file, dialect)
		d.files[file.Path] = read
		if read.takesComment {
			d.hosts = append(d.hosts, read)
		}
	}
	return d, nil
}

func readFileDiff(patch diff.FilePatch, dialect forge.Dialect) *fileDiff {
	file := &fileDiff{path: patch.Path, side: record.SideRight}
	lines, bytes := 0, 0
	for _, hunk := range patch.Hunks {
		if hunk.New.Len() == 0 { // the file is gone, or empty
			file.side, hunk.New = record.SideLeft, hunk.Old
		}
		file.hunks = append(file.hunks, hunk.New)
		for i, row := range hunk.NewSide() {
			if row.Mark == diff.Added {
				file.added = append(file.added, diff.Span(0, hunk.New.Start+i))
			}
		}
		for _, row := range hunk.Rows {
			lines, bytes = lines+1, bytes+len(row.Text)+len("+\n")
		}
	}
	file.takesComment = lines > 0 && dialect.TakesComments(lines, bytes)
	return file
}

// touching returns those of some ranges, which are in order, that share a line with span.
func touching(ranges []diff.Range, span diff.Range) []diff.Range {
	first := sort.Search(len(ranges), func(i int) bool { return ranges[i].End > span.Start })
	end := sort.Search(len(ranges), func(i int) bool { return ranges[i].Start >= span.End })
	return ranges[first:max(first, end)]
}

func (d *pullDiff) changes(path string) bool { return d.files[path] != nil }

// adds reports whether the pull request adds one of some lines.
func (d *pullDiff) adds(path string, span diff.Range) bool {
	file := d.files[path]
	return file != nil && len(touching(file.added, span)) > 0
}

// shows reports whether the diff shows one of some lines.
func (d *pullDiff) shows(path string, span diff.Range) bool {
	file := d.files[path]
	return file != nil && file.side == record.SideRight && len(touching(file.hunks, span)) > 0
}

// closestHunk returns the hunk that takes a comment and is closest to a finding.
func (d *pullDiff) closestHunk(f record.Finding) (*fileDiff, diff.Range) {
	file := d.files[f.File]
	if file == nil || !file.takesComment {
		file = slices.MinFunc(d.hosts, func(a, b *fileDiff) int {
			return cmp.Or(sharedFolders(b.path, f.File)-sharedFolders(a.path, f.File), cmp.Compare(b.side, a.side))
		})
		return file, file.hunks[0]
	}
	span, own := diff.Span(f.Span()), diff.Span(0, int(f.Line))
	hunks := touching(file.hunks, span)
	if len(hunks) == 0 {
		hunks = file.hunks
	}
	return file, slices.MinFunc(hunks, func(a, b diff.Range) int {
		return cmp.Or(a.Distance(span)-b.Distance(span), a.Distance(own)-b.Distance(own))
	})
}

// sharedFolders counts the leading parts that two paths share.
func sharedFolders(a, b string) int {
	partsA, partsB := strings.Split(a, "/"), strings.Split(b, "/")
	n := 0
	for n < min(len(partsA), len(partsB)) && partsA[n] == partsB[n] {
		n++
	}
	return n
}

// mayChange reports whether a path that fits several files may mean a changed one.
func (d *pullDiff) mayChange(path string) bool {
	for changed := range d.files {
		if strings.HasSuffix(changed, "/"+path) {
			return true
		}
	}
	return false
}
