package history

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"dokimi/internal/diff"
	"dokimi/internal/forge"
	"dokimi/internal/git"
	"dokimi/internal/prose/words"
	"dokimi/internal/record"
)

// withoutBots drops the edits that formatters account for: all of a commit that
// is known to be one's, and of another bot's those that change no word.
func (p *PR) withoutBots(c *Change) (diff.Edits, error) {
	commits, _, err := p.Since(c.From.Commit, c.To.Commit)
	if err != nil || !slices.ContainsFunc(commits, p.isByBot) {
		return c.Branch, err
	}
	bots := formatted{words.NewBag(c.Before.Lines()), map[string]bool{}, map[string]bool{}}
	for _, commit := range commits {
		if !p.isByBot(commit) || len(commit.Parents) == 0 {
			continue
		}
		old, err := p.Follow(c.From, commit.Parents[0])
		if err != nil {
			return nil, err
		}
		updated, followErr := p.Follow(old, commit.ID)
		change, err := p.Compare(old, updated)
		if err := cmp.Or(followErr, err); err != nil {
			return nil, err
		}
		formatsAll := isHousekeeping(commit)
		for _, edit := range change.Edits {
			removed, added := change.Before.Slice(edit.Old), change.After.Slice(edit.New)
			if formatsAll || sameWords(removed, added) {
				bots.add(removed, added)
			}
		}
	}
	return subtract(c, c.Branch,
		func(_ int, text string) bool { return bots.removed[text] },
		func(_ int, text string) bool { return bots.added[text] },
	), nil
}

// formatted holds the lines that formatters removed from a reviewed file, and those that they added.
type formatted struct {
	reviewed       words.Bag
	removed, added map[string]bool
}

func (f formatted) add(removed, added diff.Text) {
	// A line that a bot reformats is still the author's, if the author wrote it since.
	isAuthors := func(line string) bool { return f.reviewed[line] == 0 && !f.added[line] && !diff.IsTrivial(line) }
	for i, line := range added {
		sources := removed
		if len(removed) == len(added) {
			sources = removed[i : i+1]
		}
		if !slices.ContainsFunc(sources, isAuthors) {
			f.added[line] = true
		}
	}
	for _, line := range removed {
		f.removed[line] = true
	}
}

// isByBot reports whether a bot other than the pull request's author wrote a commit.
func (p *PR) isByBot(commit *git.Commit) bool {
	login, isBot := forge.CommitBot(commit.Author)
	return isBot && !record.SameLogin(login, p.author)
}

var (
	housekeeper  = regexp.MustCompile(`(?i)pre-commit|autofix|restyle|format|prettier|lint|dependabot|renovate|imgbot|weblate|crowdin|release`)
	housekeeping = regexp.MustCompile(`(?i)^(?:style|chore\(deps\)|bump)\b|\b(?:(?:auto-?|re|clang-|go|rust)?(?:format(?:ted|ting|ter)?|fmt)|prettier|lint(?:ing|er)?|auto[ -]?fix(?:es)?|regenerated?)\b`)
)

// isHousekeeping reports whether a bot's commit is a formatter's or an updater's, and no coding agent's.
func isHousekeeping(commit *git.Commit) bool {
	const shortSubject = 60
	name, _, _ := strings.Cut(commit.Author, "<")
	saysSo := len(commit.Subject) <= shortSubject && housekeeping.MatchString(commit.Subject)
	return housekeeper.MatchString(name) || saysSo
}

func sameWords(a, b diff.Text) bool {
	return maps.Equal(words.NewBag(words.Split(a.String())), words.NewBag(words.Split(b.String())))
}
