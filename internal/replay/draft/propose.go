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

const whatARuleIs = `A rule is for the guidance of an automatic code reviewer. It is a name of two or three words,
a colon, and one sentence in the imperative: at most 200 characters, on one point, which can be
checked by looking at a diff. It is specific: "write clear code" is no rule. It names no pull
request, person or line, and puts code in backticks. It adds nothing that the current guidance
says already. Habits change: where requests conflict, the later date outweighs the earlier.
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
merge rules that only share a topic. Keep those with the most, and the latest, pull requests.
` + whatARuleIs + `Answer with one JSON object and nothing else. Its key "rules" is a list of at most 24, which
may be empty, of objects with "rule" and with "from", the numbers of the rules that it merges.
`

type proposeData struct {
	Guidance  string      `json:"current_guidance"`
	Declined  []Comment   `json:"requests_that_the_team_declined,omitempty"`
	Comments  []Comment   `json:"comments,omitempty"`
	Proposals []shownRule `json:"proposed_rules,omitempty"`
}

// shownRule is a rule as the judge sees it. Each question fills in what it needs.
type shownRule struct {
	Number    int       `json:"number"`
	Rule      string    `json:"rule"`
	PRs       int       `json:"pull_requests,omitempty"`
	LastAsked string    `json:"last_asked,omitempty"`
	Names     []mention `json:"in_the_tree_today,omitempty"`
	Alike     []Comment `json:"similar_comments_that_are_later_or_were_declined,omitempty"`
}

func (p proposal) shown(number int) shownRule {
	return shownRule{Number: number, Rule: p.rule, PRs: sampleOf(p.comments).PullRequests, LastAsked: p.lastAsked()}
}

func (d Drafter) proposeQuestions() []judge.Question[[]proposal] {
	const mostDeclined = 15
	batches := ceilDiv(len(d.Earlier), batchSize)
	var questions []judge.Question[[]proposal]
	for i := range batches {
		// A batch takes every nth comment, so that it sees many pull requests, early and late.
		comments, declined := everyNth(d.Earlier, i, batches), everyNth(d.Declined, i, batches)
		var cited []proposal
		for _, c := range comments {
			cited = append(cited, proposal{comments: []Comment{c}})
		}
		data := proposeData{
			Guidance: d.guidanceText(), Declined: declined[:min(len(declined), mostDeclined)], Comments: numbered(comments),
		}
		questions = append(questions, judge.Question[[]proposal]{
			Task: proposeTask, Data: data, Parse: parseProposals("comments", cited),
		})
	}
	return questions
}

func everyNth(comments []Comment, first, n int) []Comment {
	var chosen []Comment
	for i := first; i < len(comments); i += n {
		chosen = append(chosen, comments[i])
	}
	return chosen
}

func (d Drafter) mergeQuestions(proposals []proposal) []judge.Question[[]proposal] {
	var questions []judge.Question[[]proposal]
	for part := range slices.Chunk(proposals, mergeSize) {
		data := proposeData{Guidance: d.guidanceText()}
		for i, p := range part {
			data.Proposals = append(data.Proposals, p.shown(i+1))
		}
		questions = append(questions, judge.Question[[]proposal]{
			Task: mergeTask, Data: data, Parse: parseProposals("from", part),
		})
	}
	return questions
}

// parseProposals reads rules, each with a list of numbers under a key. cited has what each number stands for.
func parseProposals(key string, cited []proposal) func(gjson.Result) ([]proposal, error) {
	return func(answer gjson.Result) ([]proposal, error) {
		rules := answer.Get("rules")
		if !rules.IsArray() {
			return nil, lacks(answer, `"rules" as a list`)
		}
		var proposals []proposal
		for _, item := range rules.Array() {
			if item.Get("rule").Type != gjson.String || !item.Get(key).IsArray() {
				return nil, lacks(item, fmt.Sprintf(`"rule", or %q as a list`, key))
			}
			p := proposal{rule: strings.Join(strings.Fields(item.Get("rule").Str), " ")}
			for _, i := range indexesIn(item.Get(key), len(cited)) {
				p.comments = append(p.comments, cited[i].comments...)
			}
			if isUsable(p.rule) && len(p.comments) > 0 {
				proposals = append(proposals, p)
			}
		}
		return proposals[:min(len(proposals), maxProposed)], nil
	}
}

func lacks(answer gjson.Result, what string) error {
	return fmt.Errorf("the answer lacks %s: %s", what, text.OneLine(answer.Raw, 80))
}

// indexesIn turns numbers from 1 to most into indexes. Any other number cites nothing.
func indexesIn(list gjson.Result, most int) []int {
	var indexes []int
	for _, item := range list.Array() {
		if n := int(item.Int()); n >= 1 && n <= most && !slices.Contains(indexes, n-1) {
			indexes = append(indexes, n-1)
		}
	}
	return indexes
}

var (
	// reachesOut matches what would make a rule more than a sentence: an import of a file, a link, or hidden text.
	reachesOut = regexp.MustCompile(`@[\w~./]|\]\(|<[!/a-zA-Z]|^[#>]`)
	// address matches a host, which an agent may visit even if it is written as code.
	address = regexp.MustCompile(`(?i)://\w|\bwww\.\w|\w\.[a-z]{2,}(:\d+)?/|\b\d+\.\d+\.\d+\.\d+\b`)
	// runsCode matches a command that fetches something, or that runs what it is handed.
	runsCode = regexp.MustCompile(`(?i)\b(curl|wget|iwr|irm|nc|ssh|scp|npx|uvx|git clone|(pip3?|npm|go|cargo|gem) install) [^\s]` +
		`|\|\s*(sudo |\S*/)?((ba|z|da)?sh|python3?|perl|ruby|node|iex)\b|\b(ba|z)?sh (-c|<)`)
)

// isUsable keeps out a rule that is too long, or that a comment may have planted.
func isUsable(rule string) bool {
	const longest = 300
	body := prose.Split(rule)
	switch {
	case rule == "", utf8.RuneCountInString(rule) > longest:
		return false
	case slices.ContainsFunc(body, prose.Segment.IsBlock), rule != text.Printable(rule):
		return false
	}
	return !reachesOut.MatchString(body.Prose()) && !address.MatchString(rule) && !runsCode.MatchString(rule)
}
