package draft

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"dokimi/internal/judge"
	"dokimi/internal/prose"
	"dokimi/internal/prose/text"
)

const whatARuleIs = `A rule is for the guidance of an automatic code reviewer. It is one sentence of at most 200
characters, in the imperative, on one point, and can be checked by looking at a diff. It is
specific: "write clear code" is no rule. It names no pull request, person or line, and puts
code in backticks. It adds nothing that the current guidance says already.
`

const proposeTask = `Maintainers made these numbered comments in code review, and the authors acted on them.
Find the rules behind them: what would these maintainers ask for again, in other changes?
` + whatARuleIs + `It does not ask for what the team declined. Group the comments that ask for the same thing.
A comment may stand alone if its point is general. Leave out the comments on one case only.
Answer with one JSON object and nothing else. Its key "rules" is a list of at most 24, which
may be empty, of objects with "rule" and with "comments", the numbers of those that ask for it.
`

const mergeTask = `These numbered rules were proposed for batches of one team's review comments. Merge those
that ask for the same thing, and word each anew so that it fits all that it merges. Do not
merge rules that only share a topic. Keep those with the most pull requests behind them.
` + whatARuleIs + `Answer with one JSON object and nothing else. Its key "rules" is a list of at most 24, which
may be empty, of objects with "rule" and with "from", the numbers of the rules that it merges.
`

const checkTask = `A rule was drafted from these numbered review comments. Check it strictly. A comment supports
the rule only if a reviewer who followed the rule would have asked for that very change. The
rule is not to be kept if the current guidance says it already, if it asks for what the team
declined, or if it cannot be checked in a diff.
Answer with one JSON object and nothing else. Its key "comments" lists the numbers of the
comments that support the rule, and its key "keep" is true or false.
`

type proposeData struct {
	Guidance string         `json:"current_guidance"`
	Declined []shownComment `json:"requests_that_the_team_declined"`
	Comments []shownComment `json:"comments"`
}

type mergeData struct {
	Guidance  string          `json:"current_guidance"`
	Proposals []shownProposal `json:"proposed_rules"`
}

type shownProposal struct {
	Number int    `json:"number"`
	Rule   string `json:"rule"`
	PRs    int    `json:"pull_requests"`
}

type checkData struct {
	Rule     string         `json:"rule"`
	Guidance string         `json:"current_guidance"`
	Declined []shownComment `json:"requests_that_the_team_declined"`
	Comments []shownComment `json:"comments"`
}

// parseProposals reads rules, each with a list of numbers under a key.
// cited has the comments that each number stands for.
func parseProposals(key string, cited [][]Comment) func(gjson.Result) ([]proposal, error) {
	return func(answer gjson.Result) ([]proposal, error) {
		rules := answer.Get("rules")
		if !rules.IsArray() {
			return nil, fmt.Errorf(`the answer lacks "rules" as a list: %s`, text.OneLine(answer.Raw, 80))
		}
		var proposals []proposal
		for _, item := range rules.Array() {
			if item.Get("rule").Type != gjson.String || !item.Get(key).IsArray() {
				return nil, fmt.Errorf(`a rule lacks "rule", or %q as a list: %s`, key, text.OneLine(item.Raw, 80))
			}
			p := proposal{rule: strings.Join(strings.Fields(item.Get("rule").Str), " ")}
			for _, n := range numbersIn(item.Get(key), len(cited)) {
				p.comments = appendNew(p.comments, cited[n-1])
			}
			if isUsable(p.rule) && len(p.comments) > 0 && len(proposals) < maxProposed {
				proposals = append(proposals, p)
			}
		}
		return proposals, nil
	}
}

// numbersIn returns those of a list that are from 1 to most. Any other cites nothing.
func numbersIn(list gjson.Result, most int) []int {
	var numbers []int
	for _, item := range list.Array() {
		if n := int(item.Int()); n >= 1 && n <= most && !slices.Contains(numbers, n) {
			numbers = append(numbers, n)
		}
	}
	return numbers
}

func appendNew(comments, more []Comment) []Comment {
	for _, c := range more {
		if !slices.ContainsFunc(comments, func(other Comment) bool { return other.Citation == c.Citation }) {
			comments = append(comments, c)
		}
	}
	return comments
}

var (
	// reachesOut matches what would make a rule more than a sentence: an import of a file, a link, or hidden text.
	reachesOut = regexp.MustCompile(`@[\w~./]|\]\(|<[!/a-zA-Z]|^[#>]`)
	// address matches a host, which an agent may visit even if it is written as code.
	address = regexp.MustCompile(`(?i)://\w|\bwww\.\w`)
)

// isUsable keeps out a rule that is too long, or that a comment may have planted.
func isUsable(rule string) bool {
	const longest = 300
	body := prose.Split(rule)
	isOneLine := !slices.ContainsFunc(body, prose.Segment.IsBlock) && rule == text.Printable(rule)
	isPlain := isOneLine && !reachesOut.MatchString(body.Prose()) && !address.MatchString(rule)
	return rule != "" && utf8.RuneCountInString(rule) <= longest && isPlain
}

// parseCheck gives the proposal with the comments that support it, or none.
func parseCheck(p proposal) func(gjson.Result) ([]proposal, error) {
	return func(answer gjson.Result) ([]proposal, error) {
		if keep, err := judge.Bool(answer, "keep"); err != nil || !keep {
			return nil, err
		}
		if !answer.Get("comments").IsArray() {
			return nil, fmt.Errorf(`the answer lacks "comments" as a list: %s`, text.OneLine(answer.Raw, 80))
		}
		checked := proposal{rule: p.rule}
		for _, n := range numbersIn(answer.Get("comments"), len(p.comments)) {
			checked.comments = append(checked.comments, p.comments[n-1])
		}
		return []proposal{checked}, nil
	}
}
