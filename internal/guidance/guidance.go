// Package guidance knows which files of a repository guide a reviewer, and which
// belong to its evaluation. Neither may be in a task's patch or gold.
package guidance

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"dokimi/internal/git"
)

const defaultEvalDir = ".agent-eval"

// Scope names the guidance files and the evaluation folder.
type Scope struct {
	Globs   []string
	EvalDir string
}

// Editions are the default globs that there have been, each with those before it. Stored
// tasks and answers hold them, so a new glob goes into a new edition.
var Editions = accumulate(
	[]string{"**/AGENTS.md", "**/AGENTS.*.md", "**/CLAUDE.md", ".github/copilot-instructions.md", ".github/instructions/*.md"},
	[]string{
		"**/CLAUDE.local.md", "**/.claude/{rules,skills,agents}/**", ".github/instructions/**/*.md",
		"**/GEMINI.md", ".gemini/styleguide.md", "**/.cursorrules", "**/.cursor/rules/**", "**/.cursor/BUGBOT.md",
		".windsurfrules", ".clinerules", ".{windsurf,roo,amazonq}/rules/**",
		".clinerules/**", ".kiro/steering/**", ".junie/guidelines.md",
	},
	[]string{
		"REVIEW.md", "**/.claude/{commands,hooks}/**", "**/.claude/settings.json", "**/.claude/settings.local.json",
	},
)

// DefaultGlobs are the files that the common agents take guidance from.
var DefaultGlobs = Editions[len(Editions)-1]

func accumulate(additions ...[]string) (editions [][]string) {
	for i := range additions {
		editions = append(editions, slices.Concat(additions[:i+1]...))
	}
	return editions
}

// IsDefault reports whether some globs are an edition of the default, and so not the user's choice.
func IsDefault(globs []string) bool {
	return slices.ContainsFunc(Editions, func(edition []string) bool { return slices.Equal(edition, globs) })
}

// OrDefault fills in what the scope leaves unset.
func (s Scope) OrDefault() Scope { return s.or(Scope{DefaultGlobs, defaultEvalDir}) }

// OrFormatOne is OrDefault for a stored task.
func (s Scope) OrFormatOne() Scope { return s.or(Scope{Editions[0], defaultEvalDir}) }

func (s Scope) or(fallback Scope) Scope {
	if s.Globs == nil {
		s.Globs = fallback.Globs
	}
	if s.EvalDir == "" {
		s.EvalDir = fallback.EvalDir
	}
	s.EvalDir = path.Clean(s.EvalDir)
	return s
}

// Validate refuses a malformed glob, and a folder that is not inside the repository.
func (s Scope) Validate() error {
	for _, glob := range s.Globs {
		if !doublestar.ValidatePattern(glob) {
			return fmt.Errorf("the guidance glob %q is malformed", glob)
		}
	}
	if s.EvalDir != "" && (!fs.ValidPath(path.Clean(s.EvalDir)) || path.Clean(s.EvalDir) == ".") {
		return fmt.Errorf("the evaluation folder %q must be a folder inside the repository", s.EvalDir)
	}
	return nil
}

// IsGuidance reports whether a path is a guidance file.
func (s Scope) IsGuidance(file string) bool {
	return slices.ContainsFunc(s.Globs, func(glob string) bool {
		glob = strings.TrimPrefix(glob, "./")
		// Every file of a tree is tested, and its ending rules out most.
		ending := glob[strings.LastIndexAny(glob, `*?]}\/`)+1:]
		return strings.HasSuffix(file, ending) && doublestar.MatchUnvalidated(glob, file)
	})
}

// IsEvaluation reports whether a path is the evaluation folder or in it.
func (s Scope) IsEvaluation(file string) bool {
	return file == s.EvalDir || strings.HasPrefix(file, s.EvalDir+"/")
}

// Guides reports whether a path is guidance that an arm may give.
func (s Scope) Guides(file string) bool { return s.IsGuidance(file) && !s.IsEvaluation(file) }

// Covers reports whether an arm may remove or replace a path.
func (s Scope) Covers(file string) bool { return s.IsEvaluation(file) || s.IsGuidance(file) }

// Split divides the paths that differ between two commits into those that a
// task's patch holds and those that it leaves out: the ones that the scope
// covers, and the ones whose content the clone lacks.
func (s Scope) Split(repo *git.Repo, base, reviewed git.ID) (kept, leftOut []string, err error) {
	changes, err := repo.Changes(base, reviewed)
	if err != nil {
		return nil, nil, err
	}
	for _, change := range changes {
		has, err := repo.HasFiles(change.Old, change.New)
		if err != nil {
			return nil, nil, err
		}
		if has && !s.Covers(change.Path) {
			kept = append(kept, change.Path)
		} else {
			leftOut = append(leftOut, change.Path)
		}
	}
	return kept, leftOut, nil
}
