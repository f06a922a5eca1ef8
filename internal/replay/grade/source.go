package grade

import (
	"strings"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"dokimi/internal/diff"
	"dokimi/internal/prose/words"
	"dokimi/internal/record"
	"dokimi/internal/replay/taskdir"
)

// Source is a task with what its patch shows of the reviewed code. Grading
// needs no clone.
type Source struct {
	*taskdir.Task
	lines map[string]map[int]string
	// changed has a finding on each changed line.
	changed []record.Finding
	// words are those of all the lines shown.
	words words.Bag
}

// LoadSource reads the task in dir.
func LoadSource(dir string) (*Source, error) {
	task, err := taskdir.Load(dir)
	if err != nil {
		return nil, err
	}
	patch, err := task.Diff()
	if err != nil {
		return nil, err
	}
	s := &Source{Task: task, lines: map[string]map[int]string{}, words: words.Bag{}}
	for _, file := range diff.ParsePatch(patch) {
		shown := map[int]string{}
		for _, hunk := range file.Hunks {
			for i, row := range hunk.NewSide() {
				shown[hunk.New.Start+i] = row.Text
				for _, word := range words.Split(row.Text) {
					s.words[word]++
				}
			}
		}
		s.lines[file.Path] = shown
		for _, line := range file.ChangedLines() {
			s.changed = append(s.changed, record.Finding{File: file.Path, Line: record.Line(line)})
		}
	}
	return s, nil
}

// Code returns the lines of a range that the patch shows.
func (s *Source) Code(file string, r diff.Range) string {
	const maxLines = 60
	var code strings.Builder
	for line := max(r.Start, r.End-maxLines); line < r.End; line++ {
		if text, shown := s.lines[file][line]; shown {
			code.WriteString(text + "\n")
		}
	}
	return code.String()
}

func (s *Source) origin() *record.Source {
	if s.SourcePR == 0 {
		return nil
	}
	return &record.Source{
		Repo: s.SourceRepo, Number: s.SourcePR, URL: s.SourceURL,
		MergedAt: s.MergedAt, ReviewedAt: s.PublicAt, AddressedLeftOut: s.AddressedLeftOut,
	}
}

// Sources loads each task once for the answers that follow one another. It is safe for concurrent use.
type Sources struct {
	recent *lru.Cache[string, func() (*Source, error)]
}

// NewSources returns an empty one.
func NewSources() Sources {
	const kept = 16
	recent, _ := lru.New[string, func() (*Source, error)](kept) // it fails only for a count below 1
	return Sources{recent}
}

// Load returns the task in dir.
func (s Sources) Load(dir string) (*Source, error) {
	load := sync.OnceValues(func() (*Source, error) { return LoadSource(dir) })
	if earlier, found, _ := s.recent.PeekOrAdd(dir, load); found {
		return earlier()
	}
	return load()
}
