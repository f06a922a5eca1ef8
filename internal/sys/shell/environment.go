package shell

import (
	"slices"
	"strings"
)

// forgeTokens hold the right to write to a repository, or to a workflow's run.
var forgeTokens = []string{
	"GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN", "GITHUB_PAT",
	"ACTIONS_RUNTIME_TOKEN", "ACTIONS_ID_TOKEN_REQUEST_TOKEN", "GITLAB_TOKEN", "CI_JOB_TOKEN",
	"GITEA_TOKEN", "FORGEJO_TOKEN", "CI_NETRC_PASSWORD",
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
		isHeld := func(token string) bool { return holds(value, token) }
		return slices.ContainsFunc(tokens, isHeld) && !slices.Contains(passed, name)
	})
}

// holds also finds a token within an address, as in GitLab's CI_REPOSITORY_URL.
func holds(value, token string) bool {
	const tooLongForChance = 16
	return value == token || len(token) >= tooLongForChance && strings.Contains(value, token)
}
