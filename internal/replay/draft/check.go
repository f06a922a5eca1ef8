package draft

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"dokimi/internal/judge"
	"dokimi/internal/match"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
)

// checkSize is how many rules are checked in one call.
const checkSize = 8

const checkTask = `These numbered rules were drafted from a team's past review comments. Check each rule against
the repository as it is today, which outweighs the past. With each rule is what today's tree has
of the code that it names, and of the folders where it was asked for. Do not keep a rule that
- asks for something that is now banned, deprecated or gone, or is only for a frozen or removed folder;
- goes against the guidance, the contributing files, the linters, a later comment or a declined request;
- the current guidance says already (one that only the contributing files state is kept);
- cannot be checked in a diff, or has the reviewer run, fetch or send anything.
Answer with one JSON object and nothing else. Its key "rules" is a list with an object for every
rule: "number"; "keep", true or false; "reason", in a few words; "stated_in" and "line", the
contributing file and its line that state the same rule, or null; and "linter", the name of a
well-known linter or formatter and of its check that could enforce the whole rule, or null.
`

type checkData struct {
	Guidance     string            `json:"current_guidance"`
	Contributing map[string]string `json:"contributing_files"`
	Linters      map[string]string `json:"linter_settings"`
	Rules        []shownRule       `json:"rules"`
}

// check is a drafted rule, with the judge's word on it.
type check struct {
	record.Rule
	keep   bool
	reason string
}

func (d Drafter) checkQuestions(proposals []proposal) []judge.Question[[]check] {
	mentions := d.mentions(proposals)
	var questions []judge.Question[[]check]
	for part := range slices.Chunk(proposals, checkSize) {
		data := checkData{
			Guidance:     d.guidanceText(),
			Contributing: d.documents(d.matching(contributing)), Linters: d.documents(d.matching(linterSettings)),
		}
		for i, p := range part {
			shown := p.shown(i + 1)
			shown.Alike = d.mayContradict(p)
			for _, name := range p.names() {
				shown.Names = append(shown.Names, *mentions[name])
			}
			data.Rules = append(data.Rules, shown)
		}
		questions = append(questions, judge.Question[[]check]{Task: checkTask, Data: data, Parse: data.parse})
	}
	return questions
}

// mayContradict returns the comments most like a rule, of those that were declined or came after it was last asked for.
func (d Drafter) mayContradict(p proposal) []Comment {
	const most = 4
	rule, last := match.Prepare(match.Remark{Message: p.rule}), p.lastAsked()
	var alike []Comment
	scores := map[string]float64{}
	for _, c := range slices.Concat(d.Declined, d.Earlier) {
		if c.Declined || c.Date > last {
			c.Code, c.Change = "", ""
			alike = append(alike, c)
			words := match.Prepare(match.Remark{Message: c.Comment})
			scores[c.Comment] = match.Shipped().Repeat.Score(match.Pair{A: words, B: rule})
		}
	}
	slices.SortStableFunc(alike, func(a, b Comment) int { return cmp.Compare(scores[b.Comment], scores[a.Comment]) })
	return alike[:min(len(alike), most)]
}

func (data checkData) parse(answer gjson.Result) ([]check, error) {
	var checks []check
	for _, shown := range data.Rules {
		item := answer.Get(fmt.Sprintf("rules.#(number==%d)", shown.Number))
		if !item.Get("keep").IsBool() {
			return nil, lacks(answer, fmt.Sprintf(`"keep" as true or false for rule %d`, shown.Number))
		}
		rule := record.Rule{
			Type: record.TypeRule, Rule: shown.Rule, From: record.FromDraft, Linter: text.OneLine(item.Get("linter").Str, 60),
		}
		file, line := item.Get("stated_in").Str, int(item.Get("line").Int())
		if line >= 1 && line <= strings.Count(data.Contributing[file], "\n") {
			rule.StatedAt = record.Place(file, line)
		}
		checks = append(checks, check{rule, item.Get("keep").Bool(), judge.Reason(item)})
	}
	return checks, nil
}
