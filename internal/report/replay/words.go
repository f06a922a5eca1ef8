package replay

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"dokimi/internal/git"
	"dokimi/internal/prose"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
	"dokimi/internal/report/document"
)

// Document puts the replay into words: the answer, then the rules, then what was missed.
func (r *Replay) Document() document.Document {
	warnings := document.Section{Heading: "Warnings", Notes: r.Warnings}
	sections := slices.Concat([]document.Section{r.table(), warnings}, r.ruleSections())
	sections = append(sections, r.missed(), r.credits(), r.scopeSection())
	return document.Document{
		Title: "Review replay", Lead: r.Lead(), Sections: slices.DeleteFunc(sections, document.Section.IsEmpty),
	}
}

// PageSections are those of a page, which shows the credits in its own way, and folds what stands
// between a person and them.
func (r *Replay) PageSections() (table document.Section, others []document.Section) {
	others = append(r.ruleSections(), r.missed(), r.scopeSection())
	for i := 1; i < len(others) && len(r.Rules) > 0; i++ {
		others[i].Folded = true
	}
	others = slices.Insert(others, 0, document.Section{Heading: "Warnings", Notes: r.Warnings})
	return r.table(), slices.DeleteFunc(others, document.Section.IsEmpty)
}

func commentRow(thread record.GoldThread) document.Row {
	return document.Row{Cells: []string{thread.ID, placeOf(thread.File, thread.Line), gist(thread)}, URL: string(thread.URL)}
}

func (r *Replay) missed() document.Section {
	section := document.Section{Heading: "Addressed comments that no arm caught"}
	for _, group := range r.Missed {
		item := document.Item{Text: fmt.Sprintf("%s (%d)", group.Theme, len(group.Comments))}
		for _, c := range group.Comments {
			item.Rows = append(item.Rows, commentRow(c.GoldThread))
		}
		section.Items = append(section.Items, item)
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
		if arm.GuidanceCommit != "" {
			section.Note("%s is at commit %s.", arm.Arm, git.ID(arm.GuidanceCommit).Short())
		} else if arm.Arm == record.ArmRaw {
			section.Note("%s is as at each task's base commit.", arm.Arm)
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
