package replay

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"dokimi/internal/git"
	"dokimi/internal/prose"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
	"dokimi/internal/replay/run/workspace"
	"dokimi/internal/replay/stats"
	"dokimi/internal/report/document"
)

// Document puts the replay into words: the answer, then what was missed, then the rules.
func (r *Replay) Document() document.Document {
	sections := append(r.tables(), r.warnings(), r.additions(), r.missed())
	sections = append(sections, r.worthSection(), r.rules(), r.credits(), r.scopeSection())
	return document.Document{
		Title: "Review replay", Lead: r.Lead(), Sections: slices.DeleteFunc(sections, document.Section.IsEmpty),
	}
}

// PageSections are those of a page, which shows the credits in its own way, and folds what stands
// between a person and them.
func (r *Replay) PageSections() (tables, others []document.Section) {
	additions, missed, rules := r.additions(), r.missed(), r.rules()
	missed.Folded, rules.Folded = !additions.IsEmpty(), true
	others = []document.Section{r.warnings(), additions, missed, r.worthSection(), rules, r.scopeSection()}
	return []document.Section{r.table(r.Arms)}, slices.DeleteFunc(others, document.Section.IsEmpty)
}

func (r *Replay) warnings() document.Section {
	return document.Section{Heading: "Warnings", Notes: r.Warnings}
}

// additions lists the drafted rules, each with its comments: those of a draft under test, or those for the misses.
func (r *Replay) additions() document.Section {
	section := document.Section{Heading: "What to add"}
	if len(r.Drafted) > 0 {
		section.Heading = "The drafted rules, and the earlier comments that they stand on"
	}
	for _, rule := range r.Drafted {
		item := document.Item{Text: rule.Rule}
		for _, c := range rule.Comments {
			thread := record.GoldThread{File: c.File, Line: c.Line, Comment: c.Comment, URL: c.URL}
			item.Rows = append(item.Rows, commentRow(c.ID, thread))
		}
		if rule.InDraft {
			section.Items = append(section.Items, item)
		}
	}
	for _, group := range r.Missed {
		if group.Draft != "" {
			section.Items = append(section.Items, itemOf(group.Draft, group))
		}
	}
	return section
}

func itemOf(title string, group Group) document.Item {
	item := document.Item{Text: title}
	for _, c := range group.Comments {
		item.Rows = append(item.Rows, commentRow(c.ID, c.GoldThread))
	}
	return item
}

func commentRow(id string, thread record.GoldThread) document.Row {
	return document.Row{Cells: []string{id, placeOf(thread.File, thread.Line), gist(thread)}, URL: string(thread.URL)}
}

func (r *Replay) missed() document.Section {
	section := document.Section{Heading: "Addressed comments that no arm caught"}
	if slices.ContainsFunc(r.Missed, func(g Group) bool { return g.Draft != "" }) {
		section.Heading = "Other addressed comments that no arm caught"
	}
	for _, group := range r.Missed {
		if group.Draft == "" {
			title := fmt.Sprintf("%s (%d)", group.Theme, len(group.Comments))
			section.Items = append(section.Items, itemOf(title, group))
		}
	}
	return section
}

func placeOf(file string, line int) string { return record.Place(path.Base(file), line) }

// gist is what a comment says, in a line.
func gist(thread record.GoldThread) string {
	body := prose.Parse(thread.Comment)
	suggestions := body.Texts(prose.Suggestion)
	switch said := strings.TrimSpace(body.Text()); {
	case said != "":
		return said
	case len(suggestions) == 0:
		return thread.Comment
	case strings.TrimSpace(suggestions[0]) == "":
		return "Suggests removing: " + cmp.Or(strings.TrimSpace(thread.Code), "an empty line")
	}
	return "Suggests: " + suggestions[0]
}

func (r *Replay) worthSection() document.Section {
	section := document.Section{
		Heading: "What each rule is worth", Columns: []string{"rule", "with it", "without", "so"},
	}
	severalArms := slices.ContainsFunc(r.Worths, func(w Worth) bool {
		return w.Arm != r.Worths[0].Arm || w.Reviewer != r.Worths[0].Reviewer
	})
	for _, w := range r.Worths {
		rule := w.Rule
		if severalArms {
			rule = fmt.Sprintf("%s, %s: %s", w.Reviewer, w.Arm, w.Rule)
		}
		with := fmt.Sprintf("%s of %d", w.With.Hits.Count(), w.With.Comments)
		section.Add(rule, with, w.Without.Hits.Count(), w.Conclusion)
	}
	if slices.ContainsFunc(r.Worths, func(w Worth) bool { return w.Conclusion == worthUnknown }) {
		section.Note("To tell for one of %s, the answers with and without it must differ on %d pull requests or more.",
			text.Count(len(r.Worths), "rule"), stats.FewestToTell(len(r.Worths)))
	}
	return section
}

// rules lists those of the guidance that the reviewer names for a catch. What it says it used proves nothing.
func (r *Replay) rules() document.Section {
	section := document.Section{
		Heading: "Rules that the reviewer cites", Columns: []string{"arm", "rule", "findings", "caught", "alone"},
	}
	for _, arm := range r.Arms {
		for _, rule := range arm.Rules {
			if rule.InGuidance && len(r.Worths) == 0 {
				section.Add(arm.Name, rule.Rule, strconv.Itoa(rule.Findings), strconv.Itoa(rule.Caught), strconv.Itoa(rule.Alone))
			}
		}
	}
	return section
}

func (r *Replay) credits() document.Section {
	section := document.Section{
		Heading: "Credits, with the place of each finding", Folded: true,
		Columns: []string{"comment at", "arm", "finding at", "finding"},
	}
	for _, c := range r.Credits {
		if c.Thread.Addressed {
			cells := []string{
				placeOf(c.Thread.File, c.Thread.Line), c.Name,
				placeOf(c.Finding.File, int(c.Finding.Line)), c.Finding.Message,
			}
			section.Rows = append(section.Rows, document.Row{Cells: cells, URL: string(c.Thread.URL)})
		}
	}
	return section
}

func (r *Replay) scopeSection() document.Section {
	section := document.Section{Heading: "What was replayed", Folded: true}
	if prs := r.PullRequests; len(prs) > 0 {
		section.Note("%s of %s, merged from %s to %s, reviewed by %s.", text.Count(r.Arms[0].Tasks, "task"),
			cmp.Or(prs[0].Repo, "the repository"), cmp.Or(dayOf(prs[0]), "an unknown day"),
			cmp.Or(dayOf(prs[len(prs)-1]), "an unknown day"),
			cmp.Or(strings.Join(r.Reviewers, " and "), "an unnamed reviewer"))
	}
	if r.DraftedFrom > 0 {
		section.Note("Left out: %s of the pull requests that the draft was made from.",
			text.Count(r.DraftedFrom, "task"))
	}
	if len(r.Kinds) > 0 {
		section.Note("Only comments of these kinds count: %s.", strings.Join(r.Kinds, ", "))
	}
	for _, arm := range r.Arms {
		if origin := originOf(arm); origin != "" && !slices.Contains(section.Notes, origin) {
			section.Note("%s", origin)
		}
	}
	if o := r.Overruled; o != (Overruled{}) {
		section.Note("People overruled %s, %s and the credit for %s, and dropped %s.",
			text.Count(o.Verdicts, "verdict"), text.Count(o.Kinds, "kind"),
			text.Count(o.Credits, "comment"), text.Count(o.Dropped, "comment"))
	}
	if r.AddressedLeftOut > 0 {
		section.Note("A comment is in no task if it is on a later revision (see --per revision), or if the clone lacks its commit (see --fetch).")
	}
	return section
}

func originOf(arm Arm) string {
	switch {
	case arm.GuidanceCommit != "":
		return arm.Arm + " is at commit " + git.ID(arm.GuidanceCommit).Short() + "."
	case arm.Arm == workspace.ArmRaw:
		return arm.Arm + " is as at each task's base commit."
	}
	return ""
}
