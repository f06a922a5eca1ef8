// Package plan plans what a review bot does after a push: which findings are
// new, and which comments are fixed. It touches nothing. In doubt, a finding is
// new and a comment stays open.
package plan

import (
	"context"

	"dokimi/internal/bot/marker"
	"dokimi/internal/git"
	"dokimi/internal/github"
	"dokimi/internal/history"
	"dokimi/internal/judge"
	"dokimi/internal/prose"
	"dokimi/internal/record"
)

// Options say what may be planned.
type Options struct {
	Resolve, Reply bool
	MaxResolves    int
	// Distance is how many lines a finding may have moved from its comment.
	Distance int
	// Judge is nil to compare texts instead.
	Judge *judge.Judge
}

// Plan is the outcome for one pull request.
type Plan struct {
	Actions    []record.Action
	Duplicates []record.Duplicate
	Unplaced   []record.Unplaced
	// WithoutID lists the URLs of the fixed comments that have no thread id to act on.
	WithoutID []string
	// Waiting counts the fixed comments that the cap leaves to a later push.
	Waiting int
}

// issue is a finding, or an earlier comment seen as one.
type issue struct {
	record.Finding
	// stems are those of the message.
	stems []string
	// thread is nil for a finding.
	thread    *record.Thread
	dismissed bool
	// placeless says that Line is only a stand-in: the finding had none, or
	// the comment's was deleted.
	placeless bool
	// repeats is set on a finding that is dropped; repeated on what it repeats.
	repeats  *issue
	reason   string
	repeated bool
}

func newIssue(finding record.Finding, placeless bool) *issue {
	return &issue{Finding: finding, stems: prose.Stems(finding.Message), placeless: placeless}
}

type planner struct {
	Options
	pr                 *history.PR
	target             record.Target
	comments, findings []*issue
}

// Make plans one push. The records have been through dokimi-addressed --push.
func Make(ctx context.Context, repo *git.Repo, pr *record.PR, threads []record.Thread, found []record.Finding, options Options) (Plan, error) {
	ref := pr.PRRef
	ref.Head = record.Optional(pr.Push.After)
	past, err := history.Load(repo, ref)
	if err != nil {
		return Plan{}, err
	}
	p := planner{Options: options, pr: past, target: record.Target{Repo: pr.Repo, Number: pr.Number, NodeID: pr.NodeID, Head: pr.Push.After}}
	for i := range threads {
		if comment := commentOf(&threads[i]); comment != nil {
			p.comments = append(p.comments, comment)
		}
	}
	for _, finding := range found {
		p.findings = append(p.findings, newIssue(withPlace(finding), finding.Line == 0))
	}
	p.matchLines()
	if p.Judge != nil {
		p.askJudge(ctx)
	} else {
		p.matchTexts()
	}

	var plan Plan
	if err := p.planComments(&plan); err != nil {
		return Plan{}, err
	}
	if !pr.Incomplete { // a reply that is missing might have objected
		p.planFixed(&plan)
	}
	return plan, ctx.Err()
}

// withPlace gives a place to a finding about a whole file or the whole change,
// so that a later push can recognise it.
func withPlace(finding record.Finding) record.Finding {
	if finding.File == "" {
		finding.File = "."
	}
	if finding.Line == 0 {
		finding.Line, finding.Suggestion = 1, nil
	}
	return finding
}

// commentOf returns nil for a thread that no finding can repeat: somebody
// else's, or one that was closed for a fix or on code that has changed since.
func commentOf(thread *record.Thread) *issue {
	if thread.Skip != "" || thread.Push == nil {
		return nil
	}
	mark, body, _ := marker.Parse(thread.Comment)
	comment := newIssue(record.Finding{File: thread.Push.File, Line: thread.Push.Line, Rule: mark.Rule, Message: messageOf(body)}, thread.Push.Deleted)
	comment.thread = thread
	if thread.IsResolved() {
		stance := prose.ReadReplies(&thread.Mined).Stance
		closedAsFixed := stance == prose.Done || marker.Acknowledged(&thread.Mined).Given ||
			github.SameAccount(thread.ResolvedBy, thread.Reviewer)
		comment.dismissed = thread.Push.Unchanged && (stance == prose.Declined || !closedAsFixed)
		if !comment.dismissed {
			return nil
		}
	}
	return comment
}

func (p *planner) planComments(plan *Plan) error {
	var diff *commentable
	for _, finding := range p.findings {
		if finding.repeats != nil {
			plan.Duplicates = append(plan.Duplicates, finding.duplicate())
			continue
		}
		if diff == nil {
			var err error
			if diff, err = readCommentable(p.pr, p.target.Head); err != nil {
				return err
			}
		}
		if action, placed := diff.comment(finding.Finding, p.target); placed {
			plan.Actions = append(plan.Actions, action)
		} else {
			plan.Unplaced = append(plan.Unplaced, record.Unplaced{Type: record.TypeUnplaced, Finding: finding.Finding})
		}
	}
	return nil
}

func (i *issue) duplicate() record.Duplicate {
	duplicate := record.Duplicate{Type: record.TypeDuplicate, Finding: i.Finding, Reason: i.reason}
	if thread := i.repeats.thread; thread != nil {
		duplicate.Of = record.Original{ID: thread.ID, Thread: string(thread.NodeID), URL: string(thread.URL)}
	} else {
		duplicate.Of.Finding = &i.repeats.Finding
	}
	if i.repeats.dismissed {
		duplicate.Reason = record.DuplicateDismissed
	}
	return duplicate
}

func (p *planner) planFixed(plan *Plan) {
	resolves := 0
	for _, comment := range p.comments {
		thread := comment.thread
		acknowledged := marker.Acknowledged(&thread.Mined)
		if thread.Push.Status != record.StatusFixed || thread.IsResolved() || comment.repeated || acknowledged.Contested {
			continue
		}
		if thread.NodeID == "" {
			plan.WithoutID = append(plan.WithoutID, string(thread.URL))
			continue
		}
		action := record.Action{Type: record.TypeAction, PR: p.target, Thread: string(thread.NodeID), URL: string(thread.URL)}
		if p.Reply && !acknowledged.Given {
			reply := action
			// The reply claims no more than is true if the resolve is refused.
			reply.Action, reply.Body = record.ActionReply, marker.Marker{Key: marker.FixedKey(action.Thread), Fixed: true}.
				Append("This looks fixed as of "+git.ID(p.target.Head).Short()+".")
			plan.Actions = append(plan.Actions, reply)
		}
		if p.Resolve && resolves < p.MaxResolves {
			action.Action = record.ActionResolve
			plan.Actions = append(plan.Actions, action)
			resolves++
		} else if p.Resolve {
			plan.Waiting++
		}
	}
}
