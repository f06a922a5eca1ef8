package plan

import "dokimi/internal/record"

// original is what a finding repeats: a comment, or another finding.
type original struct {
	comment *comment
	finding *finding
}

// thread returns the comment that it is or repeats, if there is one.
func (o original) thread() *comment {
	if o.finding != nil {
		return o.finding.comment()
	}
	return o.comment
}

// dismissal is thread for one that a person has dismissed.
func (o original) dismissal() *comment {
	if c := o.thread(); c != nil && c.state == dismissed {
		return c
	}
	return nil
}

// drop marks a finding as a repeat. onLikeness says that the words differ.
func (f *finding) drop(repeats original, reason string, onLikeness bool) {
	f.repeats, f.reason, f.onLikeness = &repeats, reason, onLikeness
	if c := repeats.thread(); c != nil {
		c.repeated = true
		if f.counts {
			c.repeatedAs = max(c.repeatedAs, weight(f.Severity))
		}
	}
}

// comment returns the thread that a finding repeats, itself or through another finding.
func (f *finding) comment() *comment {
	if f.repeats == nil {
		return nil
	}
	return f.repeats.thread()
}

func (f *finding) isWorseThan(c *comment) bool { return f.rank > record.SeverityRank(c.mark.Severity) }

func (f *finding) duplicate() record.Duplicate {
	duplicate := record.Duplicate{
		Type: record.TypeDuplicate, Finding: f.Finding, Reason: f.reason, Likeness: f.onLikeness, Listed: f.listed,
	}
	c := f.comment()
	if c == nil {
		duplicate.Of.Finding = &f.repeats.finding.Finding
		return duplicate
	}
	duplicate.Of = record.Original{
		ID: c.thread.ID, Thread: string(c.thread.NodeID), URL: string(c.thread.URL), About: c.about(),
	}
	if c.state == dismissed {
		duplicate.Reason = record.DuplicateDismissed
	}
	return duplicate
}
