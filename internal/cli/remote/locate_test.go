package remote

import (
	"fmt"
	"strings"
	"testing"
)

func TestEachTokenGoesToItsOwnServer(t *testing.T) {
	const (
		tokens    = "GH_TOKEN=gh GITEA_TOKEN=tea "
		onGitHub  = "GITHUB_ACTIONS=true GITHUB_SERVER_URL=https://github.com GITHUB_REPOSITORY=ci/shop GITHUB_TOKEN=job "
		onForgejo = "FORGEJO_ACTIONS=true GITHUB_ACTIONS=true GITHUB_SERVER_URL=https://git.test GITHUB_REPOSITORY=ci/shop GITHUB_TOKEN=job "
		pecking   = "CI=woodpecker CI_FORGE_TYPE=forgejo CI_FORGE_URL=https://git.test CI_REPO=ci/shop "
	)
	for _, c := range []struct {
		query     Query
		env, want string
	}{
		{Query{Origin: "git@github.com:acme/shop.git"}, tokens, "https://api.github.com/graphql acme/shop [gh]"},
		{Query{Origin: "https://me:secret@Codeberg.org/acme/shop/"}, tokens, "https://codeberg.org/api/v1 acme/shop [tea]"},
		{Query{Origin: "/srv/shop", Project: "acme/shop"}, tokens, "https://api.github.com/graphql acme/shop [gh]"},
		{Query{Origin: "https://gitea.test/acme/shop"}, tokens, "it is not known what kind of server https://gitea.test is"},
		{Query{URL: "git.test"}, tokens, "give --forge"},
		{Query{Forge: "gitea", Origin: "ssh://git@git.test:2222/acme/shop.git"}, tokens, "https://git.test/api/v1 acme/shop [tea]"},
		{Query{Forge: "gitea", Origin: "git@github.com:acme/shop"}, tokens, "give --forge-url"},
		{Query{Forge: "gitea", URL: "http://git.test/git/", Origin: "http://git.test/git/acme/shop"}, tokens, "http://git.test/git/api/v1 acme/shop [tea]"},
		{Query{Origin: "git@git.test:acme/shop"}, tokens + "GITEA_HOST=http://git.test:3000", "http://git.test:3000/api/v1 acme/shop [tea]"},
		{Query{Origin: "git@codeberg.org:acme/shop"}, tokens + "GITEA_HOST=git.test", "but GITEA_HOST names https://git.test"},
		{Query{Origin: "git@git.test:acme/shop"}, tokens + "GH_HOST=git.test GH_ENTERPRISE_TOKEN=own", "https://git.test/api/graphql acme/shop [own]"},
		{Query{Origin: "git@codeberg.org:acme/shop"}, onGitHub, "https://api.github.com/graphql ci/shop [job]"},
		{Query{Forge: "gitea", URL: "git.test", Project: "acme/shop"}, onGitHub, "https://git.test/api/v1 acme/shop []"},
		{Query{}, onForgejo + "GH_TOKEN=gh", "https://git.test/api/v1 ci/shop [job]"},
		{Query{Forge: "github", Project: "acme/shop"}, onForgejo, "https://api.github.com/graphql acme/shop []"},
		{Query{URL: "codeberg.org", Project: "acme/shop"}, onForgejo, "https://codeberg.org/api/v1 acme/shop []"},
		{Query{}, pecking + tokens, "https://git.test/api/v1 ci/shop [tea]"},
		{Query{SiteOnly: true}, onGitHub + "GITHUB_EVENT_PATH=absent", "https://api.github.com/graphql ci/shop [job]"},
		{Query{Forge: "svn"}, "", `not "svn"`},
		{Query{URL: "ftp://git.test"}, "", "--forge-url must be"},
		{Query{Project: "shop"}, "", "--project must be"},
	} {
		env := map[string]string{}
		for entry := range strings.FieldsSeq(c.env) {
			name, value, _ := strings.Cut(entry, "=")
			env[name] = value
		}
		found, err := Locate(c.query, func(name string) string { return env[name] })
		got := fmt.Sprintf("%s %s [%s]", found.Site.API, found.Site.Project, found.Site.Token)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%+v with %s gives %q, want %q", c.query, c.env, got, c.want)
		}
	}
}
