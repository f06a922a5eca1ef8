package draft

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"dokimi/internal/guidance"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
)

// Today is the repository as it is now.
type Today struct {
	Tree Tree
	// Current is the guidance that a draft adds to.
	Current Files
}

// NewToday fails if a CONTRIBUTING file cannot be read, since what its rules cover would pass for gaps.
func NewToday(tree Tree, current Files) (Today, error) {
	t := Today{tree, current}
	for _, name := range t.matching(contributing) {
		if _, err := tree.Read(name); err != nil {
			return t, fmt.Errorf("%s: %w", name, err)
		}
	}
	return t, nil
}

var (
	contributing = regexp.MustCompile(`(?i)^(\.github/|docs?/)?contributing((/[^/]+)?\.(md|rst|txt))?$`)
	// linterSettings matches the files at the top that configure a linter or a formatter.
	linterSettings = regexp.MustCompile(`(?i)^([^/]*(lint|ruff|flake8|mypy|clang-|clippy|fmt|prettier|biome|rubocop|` +
		`phpstan|golangci|pre-commit-|editorconfig)[^/]*|pyproject\.toml|setup\.cfg|tox\.ini)$`)
	// policy matches the files in which a team bans or freezes something.
	policy = regexp.MustCompile(`(?i)(^|/)(\.|ci/|scripts?/|tools/|makefile|codeowners|readme|contributing|frozen|deprecated)`)
)

// read gives nothing for a file that the clone lacks, or that is no text.
func (t Today) read(name string) string {
	file, err := t.Tree.Read(name)
	if err != nil || file.Mode == guidance.Link || strings.Contains(file.Content, "\x00") {
		return ""
	}
	return file.Content
}

func (t Today) matching(pattern *regexp.Regexp) []string {
	return slices.DeleteFunc(slices.Clone(t.Tree.Paths), func(name string) bool { return !pattern.MatchString(name) })
}

// RulesOf returns those of some guidance, and then those of the repository's CONTRIBUTING files, each once.
func (t Today) RulesOf(files Files) []record.Rule {
	var rules []record.Rule
	seen := map[string]bool{}
	add := func(from, name, content string) {
		for _, rule := range guidance.Rules(content) {
			if !seen[rule.Text] {
				rules = append(rules, record.Rule{
					Type: record.TypeRule, Rule: rule.Text, From: from, StatedAt: record.Place(name, rule.Line), Heading: rule.Under,
				})
			}
			seen[rule.Text] = true
		}
	}
	for _, name := range files.prose() {
		add(record.FromGuidance, name, files[name].Content)
	}
	for _, name := range t.matching(contributing) {
		add(record.FromContributing, name, t.read(name))
	}
	return rules
}

// maxDocuments is the most bytes that the judge is shown of the guidance, and of each other kind of file.
const maxDocuments = 24 << 10

func (t Today) guidanceText() string {
	var texts []string
	for _, name := range t.Current.prose() {
		if content := t.Current[name].Content; !slices.Contains(texts, content) {
			texts = append(texts, content)
		}
	}
	return text.Cut(strings.Join(texts, "\n\n"), maxDocuments)
}

// documents returns some files by their names, with numbers on their lines.
func (t Today) documents(names []string) map[string]string {
	documents := map[string]string{}
	for _, name := range names {
		var lines strings.Builder
		for i, line := range strings.Split(t.read(name), "\n") {
			fmt.Fprintf(&lines, "%d %s\n", i+1, line)
		}
		documents[name] = text.Cut(lines.String(), maxDocuments/len(names))
	}
	return documents
}

// mention is what the tree has of a name in a rule, or of a folder that its comments are in.
type mention struct {
	Name string `json:"name"`
	// Files counts those that have it in their path or their text.
	Files    int      `json:"files"`
	Excerpts []string `json:"excerpts,omitempty"`
}

var codeName = regexp.MustCompile("`[^`\\w]*(\\w[\\w./-]+\\w)[^`]*`|`[^`]*`")

// names are the code that a rule names, and the folders that it was asked for in.
func (p proposal) names() []string {
	const most = 8
	var names []string
	for _, found := range codeName.FindAllStringSubmatch(p.rule, -1) {
		names = append(names, found[1])
	}
	for _, c := range p.comments {
		names = append(names, path.Dir(c.File))
	}
	var kept []string
	for _, name := range names {
		if len(name) > 1 && !slices.Contains(kept, name) && len(kept) < most {
			kept = append(kept, name)
		}
	}
	return kept
}

// mentions searches the tree once for the names of all proposals. The files that may ban a name come first.
func (t Today) mentions(proposals []proposal) map[string]*mention {
	mentions := map[string]*mention{}
	for _, p := range proposals {
		for _, name := range p.names() {
			mentions[name] = &mention{Name: name}
		}
	}
	if len(mentions) == 0 {
		return nil
	}
	others := slices.DeleteFunc(slices.Clone(t.Tree.Paths), policy.MatchString)
	for _, file := range slices.Concat(t.matching(policy), others) {
		content := t.read(file)
		for _, m := range mentions {
			m.add(file, content)
		}
	}
	return mentions
}

func (m *mention) add(file, content string) {
	const most, margin = 4, 120
	at := strings.Index(content, m.Name)
	if at >= 0 || strings.Contains(file, m.Name) {
		m.Files++
	}
	// A notice in the folder, or in one above it, need not name it.
	isNotice := strings.HasPrefix(m.Name+"/", path.Dir(file)+"/") && policy.MatchString(path.Base(file))
	if isNotice || at >= 0 && len(m.Excerpts) < most {
		excerpt := text.Cut(content[max(at-margin, 0):], 2*margin+len(m.Name))
		m.Excerpts = append(m.Excerpts, file+": "+strings.Join(strings.Fields(excerpt), " "))
	}
}
