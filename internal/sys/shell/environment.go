package shell

import (
	"slices"
	"strings"
)

// forgeTokens hold the right to write to a repository, or to a workflow's run.
var forgeTokens = []string{
	"GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN", "GITHUB_PAT",
	"ACTIONS_RUNTIME_TOKEN", "ACTIONS_ID_TOKEN_REQUEST_TOKEN", "GITLAB_TOKEN", "CI_JOB_TOKEN",
}

// WithoutTokens returns an environment less the forge's tokens, under whatever
// name it holds them. The variables named in passed stay.
func WithoutTokens(environment, passed []string) []string {
	var tokens []string
	for _, entry := range environment {
		name, value, _ := strings.Cut(entry, "=")
		if slices.Contains(forgeTokens, strings.ToUpper(name)) && value != "" {
			tokens = append(tokens, value)
		}
	}
	return slices.DeleteFunc(slices.Clone(environment), func(entry string) bool {
		name, value, _ := strings.Cut(entry, "=")
		return slices.Contains(tokens, value) && !slices.Contains(passed, name)
	})
}
