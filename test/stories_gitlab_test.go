package test

import (
	"slices"
	"testing"

	"dokimi/internal/gittest"
)

func TestStoriesOnGitLab(t *testing.T) {
	t.Parallel()
	tellStories(t, "gitlab", func(t *testing.T) host { return &labHost{t: t} })
}

// labHost has the story's clone for its repository.
type labHost struct {
	t      *testing.T
	server *gitLab
	pr     *gittest.PR
}

func (h *labHost) open(pr *gittest.PR) (server string, env []string) {
	h.pr, h.server = pr, newGitLab(h.t, pr.Dir)
	h.server.open(pr.Head())
	return h.server.url, []string{"GITLAB_TOKEN=token-of-" + labBot, "PROJECT=" + labProject}
}

func (h *labHost) push()  { h.server.push(1, h.pr.Head()) }
func (h *labHost) merge() { h.server.mergeAs(1, h.pr.Head()) }

func (h *labHost) shown() (all []shownComment) {
	h.server.Lock()
	defer h.server.Unlock()
	for _, d := range h.server.mrs[0].threads() {
		all = append(all, shownComment{d.posted.NewPath, *d.posted.NewLine, d.notes[0].body, d.resolvedBy != ""})
	}
	return all
}

func (h *labHost) dismiss(place int, words string) {
	h.server.Lock()
	defer h.server.Unlock()
	d := h.server.mrs[0].threads()[place]
	d.resolvedBy, d.resolvedAt = "author", h.server.tick()
	h.server.addNote(d, "author", words)
}

func (mr *labMR) threads() []*labDiscussion {
	return slices.DeleteFunc(slices.Clone(mr.discussions), func(d *labDiscussion) bool { return d.position == nil })
}
