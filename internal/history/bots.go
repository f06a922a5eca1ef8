package history

import (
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
	if err != nil || !slices.ContainsFunc(commits, p.IsByBot) {
		return c.Branch, err
	}
	bots, reviewed := newChangedLines(), words.NewBag(c.Before.Lines())
	// A line that a bot reformats is still the author's, if the author wrote it since.
	isAuthors := func(line string) bool { return reviewed[line] == 0 && !bots.added[line] && !diff.IsTrivial(line) }
	for _, commit := range commits {
		if !p.IsByBot(commit) || len(commit.Parents) == 0 {
			continue
		}
		old, err := p.Follow(c.From, commit.Parents[0])
		if err != nil {
			return nil, err
		}
		updated, err := p.Follow(old, commit.ID)
		if err == nil {
			err = p.collect(bots, old, updated, isAuthors, !isHousekeeping(commit))
		}
		if err != nil {
			return nil, err
		}
	}
	return subtract(c, c.Branch,
		func(_ int, text string) bool { return bots.removed[text] },
		func(_ int, text string) bool { return bots.added[text] },
	), nil
}

// IsByBot reports whether a bot other than the pull request's author wrote a commit.
func (p *PR) IsByBot(commit *git.Commit) bool {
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
