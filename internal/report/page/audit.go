package page

import (
	"cmp"

	"dokimi/internal/diff"
	"dokimi/internal/prose/text"
	"dokimi/internal/record"
	"dokimi/internal/report/audit"
	"dokimi/internal/threads/overrides"
)

type auditCard struct {
	Card card
	record.Thread
}

// Audit is the page on which a maintainer checks the verdicts, doubtful ones first.
func Audit(a *audit.Audit, decisions *overrides.Set) ([]byte, error) {
	var (
		cards []auditCard
		repo  record.Optional
	)
	filters := text.Tally{}
	for i, thread := range a.DoubtfulFirst() {
		c := card{
			URL: string(thread.URL), ID: thread.ID, Outcome: thread.Outcome, Kind: thread.Kind,
			Dropped: thread.Skip == record.SkipDropped, Lazy: i >= eagerCards,
		}
		if thread.IsOverridden() {
			c.Decided += " " + overrides.Addressed
		}
		if thread.KindBy == record.ByOverride {
			c.Decided += " " + overrides.Kind
		}
		tags := []string{string(thread.Outcome)}
		if thread.Confidence == record.Low {
			tags = append(tags, "doubtful")
		}
		c.Tags = addTags(filters, tags)
		cards, repo = append(cards, auditCard{c, thread}), cmp.Or(repo, thread.PR.Repo)
	}
	f, err := newFrame(a.Document(), repo, decisions)
	if err != nil {
		return nil, err
	}
	return render("audit.html", struct {
		frame
		Filters text.Tally
		Cards   []auditCard
	}{f, filters, cards})
}

// row is a line of code on the page.
type row struct {
	Number  int
	Text    string
	Changed bool
}

// rows numbers the lines of a snippet, and marks those that the other lacks.
// Where the other is cut short, the lines past its end are not marked.
func rows(snippet, other record.Snippet, otherIsCut bool) []row {
	own := diff.Split(snippet.Text)
	edits := diff.Compare(diff.NewFile(snippet.Text), diff.NewFile(other.Text))
	if last := len(edits) - 1; otherIsCut && last >= 0 && edits[last].Old.End > len(own) {
		edits[last].Old.End = min(edits[last].Old.End, edits[last].Old.Start+edits[last].New.Len())
	}
	all := make([]row, len(own))
	for i, line := range own {
		_, unchanged := edits.Carry(i + 1)
		all[i] = row{snippet.Line + i, text.Printable(diff.TrimEnding(line)), !unchanged}
	}
	return all
}
