// Package gitea speaks to Gitea and Forgejo, which share one REST API.
package gitea

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"dokimi/internal/forge"
	"dokimi/internal/forge/github"
)

// Forge is Gitea, and Forgejo too.
var Forge = forge.Forge{
	Dialect: forge.Dialect{
		Name: "gitea", Title: "Gitea", Batch: 50, AnyLine: true,
		MaxBody:       forge.CommonMaxBody, // it takes more, but nobody would read it
		TakesComments: func(int, int) bool { return true },
		Fence:         func(int) string { return "" },
		Live:          `[\w./-]*![0-9]+`, // a pull request
		HeadRefs:      func(number int) []string { return []string{fmt.Sprintf("refs/pull/%d/head", number)} },
		Account:       parseAccount,
		ToWrite:       "the scopes write:repository and write:issue",
		ToResolve:     "the scopes write:repository and write:issue",
	},
	Hosts: []string{"codeberg.org", "gitea.com"}, HostVariable: "GITEA_HOST",
	ReadJob: readJob, Access: access,
	NewClient: func(h *forge.HTTP) forge.Client { return &client{HTTP: h, lacks: map[string]bool{}} },
}

// parseAccount knows the CI's own accounts. The API marks no other as a bot's.
func parseAccount(login string, bot bool) forge.Account {
	if login == "Ghost" { // any deleted account
		return forge.Account{}
	}
	return forge.ParseAccount(login, bot || login == "gitea-actions" || login == "forgejo-actions")
}

func access(site forge.Site, getenv func(string) string) forge.Site {
	site.API, site.TokenName, site.GitUser = site.URL+"/api/v1", "GITEA_TOKEN", "x-access-token"
	variables := []string{"GITEA_TOKEN"}
	if actionsAccount(getenv) != "" && strings.TrimRight(getenv("GITHUB_SERVER_URL"), "/") == site.URL {
		variables = append(variables, "FORGEJO_TOKEN", "GITHUB_TOKEN") // the job's own
	}
	return site.WithToken(getenv, variables...)
}

// actionsAccount is the account of a job of Gitea's or Forgejo's Actions, or "" outside one.
func actionsAccount(getenv func(string) string) string {
	switch {
	case getenv("FORGEJO_ACTIONS") == "true":
		return "forgejo-actions"
	case getenv("GITEA_ACTIONS") == "true":
		return "gitea-actions"
	}
	return ""
}

func readJob(getenv func(string) string) (job forge.Job, inCI bool, err error) {
	if account := actionsAccount(getenv); account != "" { // which copy GitHub's variables and events
		job, inCI, err = github.ReadJob(getenv)
		job.Site.Account = account + forge.BotSuffix
		return job, inCI, err
	}
	if kind := getenv("CI_FORGE_TYPE"); getenv("CI") != "woodpecker" || kind != "gitea" && kind != "forgejo" {
		return job, false, nil
	}
	job = forge.Job{
		Site: forge.Site{URL: getenv("CI_FORGE_URL"), Project: getenv("CI_REPO")},
		Head: getenv("CI_COMMIT_SHA"), Instead: []string{"--annotations"},
		Branch:        cmp.Or(getenv("CI_COMMIT_TARGET_BRANCH"), getenv("CI_COMMIT_BRANCH")),
		DefaultBranch: getenv("CI_REPO_DEFAULT_BRANCH"),
	}
	job.Number, _ = strconv.Atoi(getenv("CI_COMMIT_PULL_REQUEST")) // empty outside a pull request
	job.CanPost = job.Number > 0 && getenv("GITEA_TOKEN") != ""    // Woodpecker has no token of its own
	return job, true, nil
}
