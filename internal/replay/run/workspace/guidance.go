package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"dokimi/internal/git"
	"dokimi/internal/guidance"
)

// Guidance is what an arm gives a task.
type Guidance struct {
	// Files go into the base. Two arms with equal ones give the same workspace.
	Files []git.Change
	// Texts are the files that a reviewer may be guided by, imported ones too.
	Texts []Text
	// Warnings name what will not reach the reviewer as its writer meant.
	Warnings []string
}

// Text is a file with its content.
type Text struct{ Path, Content string }

// Guidance gathers an arm's files, with what they link to and import.
func (s *Source) Guidance(arm Arm) (Guidance, error) {
	if arm.Name == ArmNone {
		return Guidance{}, nil
	}
	from, err := s.originOf(arm)
	if err != nil {
		return Guidance{}, err
	}
	g := gatherer{source: s, arm: arm.Name, from: from, scope: s.Task.Scope(), imported: map[string]bool{}}
	for _, file := range from.paths {
		if !g.scope.Guides(file) {
			continue
		}
		if err := g.add(file); err != nil {
			return Guidance{}, err
		}
	}
	for _, text := range slices.Clone(g.Texts) {
		if name := path.Base(text.Path); strings.HasPrefix(name, "CLAUDE.") || name == "GEMINI.md" {
			if err := g.followImports(text); err != nil {
				return Guidance{}, err
			}
		}
	}
	g.warnOfShadowed()
	if len(g.Files) == 0 && arm.Name != ArmRaw {
		g.warn("%s has no guidance file", arm.Name)
	}
	return g.Guidance, nil
}

type gatherer struct {
	Guidance
	source   *Source
	arm      string
	from     *origin
	scope    guidance.Scope
	imported map[string]bool
}

func (g *gatherer) warn(format string, args ...any) {
	g.Warnings = append(g.Warnings, fmt.Sprintf(format, args...))
}

// resolve follows symlinks within the arm's origin. The entry does not exist if they lead nowhere.
func (g *gatherer) resolve(file string) (target string, entry git.Entry, err error) {
	const maxLinks = 8
	for range maxLinks {
		if !fs.ValidPath(file) || g.scope.IsEvaluation(file) {
			break
		}
		if entry, err = g.from.entry(file); err != nil || !entry.IsSymlink() {
			return file, entry, err
		}
		link, err := g.source.repo.Blob(entry.ID)
		if err != nil || path.IsAbs(link) {
			return file, git.Entry{}, err
		}
		file = path.Join(path.Dir(file), link)
	}
	return file, git.Entry{}, nil
}

func (g *gatherer) add(file string) error {
	entry, err := g.from.entry(file)
	if err != nil {
		return err
	}
	target, resolved, err := g.resolve(file)
	if err == nil && resolved.IsBlob() {
		err = g.read(file, resolved)
	}
	if err != nil {
		return fmt.Errorf("the guidance file %s of %s: %w", file, g.arm, err)
	}
	switch {
	case !resolved.IsBlob():
		g.warn("%s of %s is a link to no file of that arm", file, g.arm)
	case target != file && !g.scope.Guides(target) && !g.baseHas(target, resolved):
		entry = resolved // the link would lead to the base's version, or nowhere
	}
	if entry.Exists() {
		g.Files = append(g.Files, git.Change{Path: file, New: entry})
	}
	return nil
}

func (g *gatherer) read(file string, entry git.Entry) error {
	content, err := g.source.repo.Blob(entry.ID)
	if errors.Is(err, git.ErrTooLarge) {
		return nil
	}
	g.Texts = append(g.Texts, Text{file, content})
	return err
}

func (g *gatherer) baseHas(file string, entry git.Entry) bool {
	inBase, err := g.source.repo.Lookup(g.source.Base, file)
	return err == nil && inBase.ID == entry.ID
}

// followImports brings the files that a text names after an @, as its arm has them.
func (g *gatherer) followImports(text Text) error {
	for _, written := range guidance.Imports(text.Content) {
		file := path.Join(path.Dir(text.Path), written)
		if g.imported[file] {
			continue
		}
		g.imported[file] = true
		_, entry, err := g.resolve(file)
		if err != nil {
			return err
		}
		if isOutside := written[0] == '/' || written[0] == '~'; isOutside || !entry.IsBlob() {
			if isOutside || path.Ext(written) != "" { // or it is somebody's name
				g.warn("%s of %s imports %s, which is no file of that arm", text.Path, g.arm, written)
			}
			continue
		}
		content, err := g.source.repo.Blob(entry.ID)
		if err != nil {
			return fmt.Errorf("%s, which %s of %s imports: %w", file, text.Path, g.arm, err)
		}
		g.addImport(Text{file, content}, entry)
		if err := g.followImports(Text{file, content}); err != nil {
			return err
		}
	}
	return nil
}

func (g *gatherer) addImport(text Text, entry git.Entry) {
	if g.scope.Guides(text.Path) {
		return
	}
	g.Texts = append(g.Texts, text)
	switch {
	case g.baseHas(text.Path, entry):
	case slices.ContainsFunc(g.source.Changes, func(c git.Change) bool { return c.Path == text.Path }):
		g.warn("the guidance of %s imports %s, which stays as it is since the change under review edits it",
			g.arm, text.Path)
	default:
		g.Files = append(g.Files, git.Change{Path: text.Path, New: entry})
	}
}

// warnOfShadowed notices an AGENTS.md that Claude Code would not read.
func (g *gatherer) warnOfShadowed() {
	contentOf := map[string]string{}
	for _, text := range g.Texts {
		contentOf[text.Path] = text.Content
	}
	agents, claude := contentOf["AGENTS.md"], cmp.Or(contentOf["CLAUDE.md"], contentOf[".claude/CLAUDE.md"])
	if agents != "" && claude != "" && agents != claude && !g.imported["AGENTS.md"] {
		g.warn("%s has a CLAUDE.md that does not import @AGENTS.md, so Claude Code leaves AGENTS.md unread; dokimi-run --probe tells", g.arm)
	}
}

// Unmanaged returns the base's files that a common agent takes guidance from, and that no arm changes.
func (s *Source) Unmanaged() ([]string, error) {
	paths, err := s.basePaths()
	common, own := guidance.Scope{}.OrDefault(), s.Task.Scope()
	if slices.Equal(common.Globs, own.Globs) {
		return nil, err
	}
	return slices.DeleteFunc(slices.Clone(paths), func(file string) bool {
		return !common.IsGuidance(file) || own.Covers(file)
	}), err
}

// HasGuidanceBeyond reports whether the base may have a guidance file that some globs do not match.
func (s *Source) HasGuidanceBeyond(globs []string) bool {
	paths, err := s.basePaths()
	own, other := s.Task.Scope(), guidance.Scope{Globs: globs}
	return err != nil || slices.ContainsFunc(paths, func(file string) bool {
		return own.IsGuidance(file) && !other.IsGuidance(file)
	})
}
