// Package github speaks to GitHub's GraphQL API, and reads what gh api saved, as GraphQL or REST.
package github

import (
	"cmp"
	"fmt"
	"strings"

	"dokimi/internal/forge"
)

// Forge is GitHub, Enterprise included.
var Forge = forge.Forge{
	Dialect: forge.Dialect{
		Name: "github", Title: "GitHub", MaxBody: forge.CommonMaxBody, Ranges: true,
		Batch:         20, // a review of more than about 30 comments is refused
		TakesComments: func(lines, bytes int) bool { return lines <= 20_000 && bytes <= 500_000 },
		Fence:         func(int) string { return "suggestion" },
		HeadRefs:      headRefs,
		Account:       parseAccount,
		ToWrite:       "pull-requests: write",
		ToResolve:     "pull-requests: write and contents: write",
	},
	Hosts: []string{"github.com"}, HostVariable: "GH_HOST",
	ReadJob: ReadJob, Access: access,
	NewClient: func(h *forge.HTTP) forge.Client { return client{h} },
}

func headRefs(number int) []string {
	return []string{
		fmt.Sprintf("refs/pull/%d/head", number),
		fmt.Sprintf("refs/remotes/origin/pull/%d/head", number),
		fmt.Sprintf("refs/remotes/origin/pr/%d", number),
	}
}

// parseAccount spells a login as GraphQL does.
func parseAccount(login string, bot bool) forge.Account {
	const copilot = "copilot-pull-request-reviewer"
	account := forge.ParseAccount(login, bot)
	switch name := string(account.Login); {
	case strings.EqualFold(name, "Copilot"), name == copilot: // REST has the short name on /comments
		return forge.Account{Login: copilot, Bot: true}
	case name == "ghost": // REST's stand-in for any deleted account
		return forge.Account{}
	}
	return account
}

// access finds the endpoint and the token as gh does.
func access(site forge.Site, getenv func(string) string) forge.Site {
	// A workflow's own variables are for the server that runs it, which may be another forge.
	isWorkflows := cmp.Or(getenv("GITHUB_SERVER_URL"), site.URL) == site.URL
	variables := []string{"GH_TOKEN"}
	if isWorkflows {
		variables = append(variables, "GITHUB_TOKEN")
	}
	host := strings.TrimPrefix(site.URL, "https://")
	site.API, site.GitUser = "https://api."+host+"/graphql", "x-access-token"
	if host != "github.com" && !strings.HasSuffix(host, ".ghe.com") {
		site.API = site.URL + "/api/graphql"
		variables = append([]string{"GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"}, variables...)
	}
	if isWorkflows && !site.Named {
		site.API = cmp.Or(getenv("GITHUB_GRAPHQL_URL"), site.API)
	}
	site.TokenName = "GH_TOKEN"
	return site.WithToken(getenv, variables...)
}
