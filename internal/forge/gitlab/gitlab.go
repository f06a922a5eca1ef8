// Package gitlab speaks to GitLab's REST API, and reads what its pipelines say.
package gitlab

import (
	"cmp"
	"fmt"
	"regexp"

	"dokimi/internal/forge"
)

const tokenVariable = "GITLAB_TOKEN"

// Forge is GitLab, hosted or self-managed.
var Forge = forge.Forge{
	Dialect: forge.Dialect{
		Name: "gitlab", Title: "GitLab", MaxBody: 1_000_000, Batch: 1, AnyLine: true,
		TakesComments: func(_, bytes int) bool { return bytes <= 200_000 },
		Fence:         fence,
		Live:          live,
		HeadRefs:      headRefs,
		Account:       parseAccount,
		ToWrite:       "the scope api",
		ToResolve:     "the scope api and the role Developer",
	},
	Hosts: []string{"gitlab.com"}, HostVariable: "GITLAB_HOST",
	ReadJob: readJob, Access: access,
	NewClient: func(h *forge.HTTP) forge.Client { return &client{HTTP: h} },
}

func headRefs(number int) []string {
	return []string{
		fmt.Sprintf("refs/merge-requests/%d/head", number),
		fmt.Sprintf("refs/remotes/origin/merge-requests/%d", number),
	}
}

// ghost is who GitLab shows in place of a deleted account.
const ghost = "ghost"

var (
	// tokenAccount matches the part of a token's account that the next token of that project or group shares.
	tokenAccount = regexp.MustCompile(`^(?:project|group)_\d+_bot`)
	otherBot     = regexp.MustCompile(`^service_account_|^GitLabDuo$`)
)

// parseAccount goes by the name, since an author has no flag for a bot.
func parseAccount(login string, bot bool) forge.Account {
	if login == ghost {
		return forge.Account{}
	}
	return forge.ParseAccount(login, bot || tokenAccount.MatchString(login) || otherBot.MatchString(login))
}

func access(site forge.Site, getenv func(string) string) forge.Site {
	site.API = cmp.Or(site.API, site.URL+"/api/v4")
	site.GitUser, site.TokenName = "oauth2", tokenVariable
	return site.WithToken(getenv, tokenVariable)
}
