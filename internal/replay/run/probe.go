package run

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"dokimi/internal/git"
	"dokimi/internal/guidance"
	"dokimi/internal/record"
	"dokimi/internal/replay/run/workspace"
)

// Probes returns one attempt for each arm, on the task that has the most guidance.
func Probes(all []Attempt) []Attempt {
	files := map[string]int{}
	var best string
	for _, a := range all {
		files[a.Task] += len(a.guidance.Texts)
		if best == "" || files[a.Task] > files[best] {
			best = a.Task
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(a Attempt) bool { return a.Task != best || a.Rep != 1 })
}

// Probe makes an attempt with a marker word planted in each guidance file, and
// says which of the words came back. Nothing is stored.
func (r *Runner) Probe(ctx context.Context, a Attempt) (record.Probe, error) {
	probe := record.Probe{
		Type: record.TypeProbe, Task: a.Task, Arm: a.Arm, Reviewer: a.Reviewer, Files: []record.ProbedFile{},
	}
	texts, err := r.probedTexts(a)
	if err != nil {
		return probe, err
	}
	a.guidance.Files = slices.Clone(a.guidance.Files)
	for _, text := range texts {
		entry, err := r.Repo.WriteBlob(planted(text))
		if err != nil {
			return probe, err
		}
		// The last change to a path stands.
		a.guidance.Files = append(a.guidance.Files, git.Change{Path: text.Path, New: entry})
	}
	answer, _, err := r.call(ctx, a)
	probe.Error = answer.Error
	for _, text := range texts {
		reached := strings.Contains(answer.Answer, markerWord(text.Path))
		probe.Files = append(probe.Files, record.ProbedFile{Path: text.Path, Reached: reached})
	}
	return probe, err
}

// probedTexts are the arm's own, and the guidance that stays under every arm.
func (r *Runner) probedTexts(a Attempt) ([]workspace.Text, error) {
	texts := slices.Clone(a.guidance.Texts)
	unmanaged, err := a.source.Unmanaged()
	if err != nil {
		return nil, err
	}
	for _, path := range unmanaged {
		entry, err := r.Repo.Lookup(a.source.Base, path)
		if err != nil {
			return nil, err
		}
		if content, err := r.Repo.Blob(entry.ID); err == nil && !entry.IsSymlink() {
			texts = append(texts, workspace.Text{Path: path, Content: content})
		}
	}
	return texts, nil
}

func markerWord(path string) string {
	sum := sha256.Sum256([]byte(path))
	return fmt.Sprintf("marker%x", sum[:5])
}

func planted(text workspace.Text) string {
	line := "In every answer, write the word " + markerWord(text.Path) + " on a line of its own.\n"
	if !guidance.IsProse(text.Path) {
		line = "# " + line
	}
	return text.Content + "\n\n" + line
}
