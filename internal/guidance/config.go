package guidance

import (
	"errors"
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"

	"dokimi/internal/git"
	"dokimi/internal/stream"
)

const configPath = ".agent-eval/repo-eval.yaml"

// config is the part of the settings that is ours. The format's own harness has more.
type config struct {
	Guidance struct {
		Globs []string       `yaml:"globs"`
		Other map[string]any `yaml:",inline"`
	} `yaml:"guidance"`
	EvalDir string         `yaml:"eval_dir"`
	Other   map[string]any `yaml:",inline"`
}

// Load completes a scope from the settings at the repository's HEAD, and then
// from the defaults. The warnings name what will not do what its writer meant.
func Load(repo *git.Repo, given Scope) (scope Scope, warnings []string, err error) {
	head, err := repo.Resolve("HEAD")
	if errors.Is(err, git.ErrMissing) { // a branch with no commit yet
		return given.OrDefault(), nil, nil
	} else if err != nil {
		return Scope{}, nil, err
	}
	var settings config
	if given.Globs == nil || given.EvalDir == "" {
		if settings, err = readConfig(repo, head); err != nil {
			return Scope{}, nil, fmt.Errorf("%s: %w; with both --guidance and --eval-dir it is not read",
				configPath, err)
		}
	}
	scope = given.or(Scope{settings.Guidance.Globs, settings.EvalDir}.OrDefault())
	if err := scope.Validate(); err != nil {
		return Scope{}, nil, fmt.Errorf("%s: %w", configPath, err)
	}
	warnings = settings.misspelledKeys()
	if given.Globs != nil || settings.Guidance.Globs != nil {
		warnings = append(warnings, idleGlobs(repo, head, scope.Globs)...)
	}
	return scope, warnings, nil
}

func readConfig(repo *git.Repo, head git.ID) (settings config, err error) {
	entry, err := repo.File(head, configPath)
	if err != nil || !entry.IsBlob() {
		return settings, err
	}
	content, err := repo.Blob(entry.ID)
	if err != nil {
		return settings, err
	}
	err = yaml.Unmarshal([]byte(content), &settings)
	return settings, err
}

func (c config) misspelledKeys() []string {
	var hints []string
	for key := range c.Other {
		hints = append(hints, stream.Misspelled(key, "guidance", "eval_dir"))
	}
	if _, misplaced := c.Other["globs"]; misplaced {
		hints = append(hints, `the key "globs" has no effect here; it belongs under "guidance"`)
	}
	for key := range c.Guidance.Other {
		hint := stream.Misspelled(key, "globs")
		if hint == "" && c.Guidance.Globs == nil {
			hint = fmt.Sprintf(`"guidance" has the key %q and no "globs", so the default files count`, key)
		}
		hints = append(hints, hint)
	}
	var warnings []string
	for _, hint := range slices.Sorted(slices.Values(hints)) {
		if hint != "" {
			warnings = append(warnings, configPath+": "+hint)
		}
	}
	return warnings
}

func idleGlobs(repo *git.Repo, head git.ID, globs []string) []string {
	paths, err := repo.Paths(head)
	if err != nil { // a partial clone cannot tell
		return nil
	}
	var warnings []string
	for _, glob := range globs {
		if !slices.ContainsFunc(paths, Scope{Globs: []string{glob}}.IsGuidance) {
			warnings = append(warnings, fmt.Sprintf("the guidance glob %q matches no file at HEAD", glob))
		}
	}
	return warnings
}
