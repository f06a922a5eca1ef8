// Package plan decides what a review bot does after a push: which findings are
// new, and which comments are fixed. It touches nothing. In doubt, a finding is
// new and a comment stays open.
package plan

import (
	"context"

	"dokimi/internal/findings"
	"dokimi/internal/git"
	"dokimi/internal/history"
	"dokimi/internal/judge"
	"dokimi/internal/record"
)

// Options say what may be planned.
type Options struct {
	// Name, if set, makes only the comments of that name ours.
	Name string
	// Exhaustive says that the findings are all that the tool sees.
	Exhaustive bool

	// Only and MinSeverity say which findings count. Empty means all.
	Only, MinSeverity string
	// Distance is how many lines a finding may have moved from its comment.
	Distance int
	// AlwaysSameLine takes two remarks on one line for the same, whatever they say.
	AlwaysSameLine bool
	// Judge settles the doubtful pairs. It may be nil.
	Judge *judge.Judge

	Resolve, Reply bool
	// MaxResolves is for one push. MaxComments and MaxRepinned are open at one time.
	MaxResolves, MaxComments, MaxRepinned int
	// Summary asks for the summary comment even if it has nothing to list.
	Summary bool
}

// Review is what a tool said of the head.
type Review struct {
	Findings []findings.Finding
	// Silent says that a file of it was empty, as after a crash. That is no
	// word that anything is fixed.
	Silent bool
}

// Plan is the outcome for one pull request.
type Plan struct {
	Actions    []record.Action
	Duplicates []record.Duplicate
	Unplaced   []record.Unplaced
	// Standing are the findings that count, and that nobody has dismissed.
	Standing []record.Finding
	// Repinned counts the new comments about places outside the diff, and
	// Uncounted the findings that the options leave out.
	Repinned, Uncounted int
	// UnknownFiles are the paths that name no one file of the head.
	UnknownFiles []string
	// WithoutID lists the URLs of the fixed comments that have no thread id to act on.
	WithoutID []string
	// Waiting counts the fixed comments that the cap leaves to a later push.
	Waiting int
}

// AtLeast counts the standing findings of a severity or worse.
func (p Plan) AtLeast(severity string) int {
	n := 0
	for _, f := range p.Standing {
		if record.SeverityRank(f.Severity) >= record.SeverityRank(severity) {
			n++
		}
	}
	return n
}

type planner struct {
	Options
	Plan
	pr     *history.PR
	target record.Target
	diff   *pullDiff
	// comments are the threads that a finding can repeat. findings are worst first.
	comments []*comment
	findings []*finding
	// open and openRepinned count our comments that will be open after the plan.
	open, openRepinned int
}

// Make plans one push. The records have been through dokimi-addressed --push.
func Make(ctx context.Context, repo *git.Repo, pr *record.PR, threads []record.Thread, review Review, options Options) (Plan, error) {
	ref := pr.PRRef
	ref.Head = record.Optional(pr.Push.After)
	past, err := history.Load(repo, ref)
	if err != nil {
		return Plan{}, err
	}
	target := record.Target{Repo: pr.Repo, Number: pr.Number, NodeID: pr.NodeID, Head: pr.Push.After}
	p := planner{Options: options, pr: past, target: target}
	p.readComments(threads)
	if err := p.readFindings(review.Findings); err != nil {
		return Plan{}, err
	}
	p.dropCopies()
	p.pairSameSentences(true)
	p.pairSameSentences(false)
	p.dropRepeatsOfComments(ctx)

	var closing []record.Action
	// A reply that is missing might have objected.
	if !pr.Incomplete && (!p.Exhaustive || !review.Silent) {
		closing = p.closeFixed()
	}
	p.placeNew(ctx)
	p.Actions = append(p.Actions, closing...)
	p.recordOutcomes()
	p.summarise(pr.Summaries, review.Silent)
	return p.Plan, ctx.Err()
}

// recordOutcomes lists the findings that are dropped, and those that stand.
func (p *planner) recordOutcomes() {
	for _, f := range p.findings {
		if !f.counts {
			p.Uncounted++
			continue
		}
		if f.repeats != nil {
			p.Duplicates = append(p.Duplicates, f.duplicate())
		}
		if c := f.comment(); c == nil || !c.dismissed {
			p.Standing = append(p.Standing, f.Finding)
		}
	}
}
