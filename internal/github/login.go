// Package github knows GitHub's habits: how it spells logins, where it keeps a
// pull request's head, and how gh alters text. Its subpackages read saved
// responses and call the API.
package github

import (
	"strings"

	"dokimi/internal/record"
)

// botSuffix follows a bot's login in REST and in commits, and not in GraphQL.
const botSuffix = "[bot]"

// Account is an author. A deleted one has no login.
type Account struct {
	// Login is spelled as in GraphQL, with no "[bot]".
	Login record.Optional
	Bot   bool
}

// ParseAccount reads a login in any of its spellings.
func ParseAccount(login string, bot bool) Account {
	const copilot = "copilot-pull-request-reviewer"
	name, suffixed := strings.CutSuffix(login, botSuffix)
	switch {
	case strings.EqualFold(name, "Copilot"), name == copilot: // REST has the short name on /comments
		return Account{copilot, true}
	case name == "ghost": // REST's stand-in for any deleted account
		return Account{}
	}
	return Account{record.Optional(name), bot || suffixed}
}

// SameAccount reports whether a login, in any of its spellings, is that of a record.
func SameAccount(spelled, login record.Optional) bool {
	return record.SameLogin(ParseAccount(string(spelled), false).Login, login)
}

// CommitBot returns the login of the bot that a commit's author line names.
func CommitBot(author string) (login record.Optional, isBot bool) {
	name, _, isBot := strings.Cut(strings.ToLower(author), botSuffix)
	return record.Optional(name), isBot
}
