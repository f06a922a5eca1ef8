// Package plan decides what a review bot does after a push: which findings are
// new, and which comments are fixed. It touches nothing. In doubt, a finding is
// new and a comment stays open.
package plan

import (
	"context"
	"fmt"
	"sync"

	"dokimi/internal/findings"
	"dokimi/internal/git"
	"dokimi/internal/history"
	"dokimi/internal/judge"
	"dokimi/internal/prose/text"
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
	// FailOn is the severity from which the gate fails. Empty means no gate.
	FailOn string
	// Distance is how many lines a finding may have moved from its comment.
	Distance int
	// AlwaysSameLine takes two remarks on one line for the same, whatever they say.
	AlwaysSameLine bool
	// Judge, if there is one, settles all but the repeats that are word for word.
	Judge *judge.Judge

	Resolve, Reply bool
	// MaxResolves is for one push. MaxComments and MaxRepinned are open at one time.
	MaxResolves, MaxComments, MaxRepinned int
	// Summary asks for the summary comment even if it has nothing to list.
	Summary bool
}

// Plan is the outcome for one pull request.
type Plan struct {
	Actions    []record.Action
	Duplicates []record.Duplicate
	Unplaced   []record.Unplaced
	// Closing is the record that ends it.
	Closing record.Plan
	// Repinned counts the new comments about places outside the diff, and
	// Uncounted the findings that the options leave out.
	Repinned, Uncounted int
}

type planner struct {
	Options
	Plan
	Push
	target record.Target
	caps   caps
	// comments are the threads that a finding can repeat. findings are worst first.
	comments []*comment
	findings []*finding
	// resolvedKeys are those of our resolved comments.
	resolvedKeys map[string]bool
	// unknownFiles are the paths that name no one file of the head.
	unknownFiles []string
	// open and openRepinned count our comments that will be open after the plan.
	open, openRepinned int
	// judgeFailures counts the judge's errors in this push, in the stage before too.
	judgeFailures text.Tally
}

// Push is a pull request after a push. Its records have been through dokimi-addressed --push.
type Push struct {
	pull    *record.PR
	threads []record.Thread
	pr      *history.PR
	// diff is needed only if there are findings, and so diffErr waits for them.
	diff    *pullDiff
	diffErr error
	// uncommitted are the files that differ from the head where it is checked out.
	uncommitted map[string]bool
}

// ReadPush reads what a plan needs of the clone.
func ReadPush(repo *git.Repo, pull *record.PR, threads []record.Thread) (Push, error) {
	ref := pull.PRRef
	ref.Head = record.Optional(pull.Push.After)
	uncommitted := sync.OnceValues(func() (map[string]bool, error) {
		tree, err := repo.WorkTree()
		if err != nil || tree.Head != git.ParseID(pull.Push.After) {
			return nil, err
		}
		return repo.Uncommitted(tree)
	})
	go uncommitted() //nolint:errcheck // the second call gets the error
	pr, err := history.Load(repo, ref)
	if err != nil {
		return Push{}, err
	}
	push := Push{pull: pull, threads: threads, pr: pr}
	push.diff, push.diffErr = readDiff(pr, pull.Push.After)
	push.uncommitted, err = uncommitted()
	return push, err
}

// Make plans one push.
func Make(ctx context.Context, push Push, report findings.Report, options Options) (Plan, error) {
	if len(report.Findings) > 0 && push.diffErr != nil {
		return Plan{}, push.diffErr
	}
	pull := push.pull
	p := planner{
		Options: options, Push: push, resolvedKeys: map[string]bool{}, judgeFailures: text.Tally{},
		target: record.Target{Repo: pull.Repo, Number: pull.Number, NodeID: pull.NodeID, Head: pull.Push.After},
	}
	p.Closing = record.Plan{
		Type: record.TypePlan, PR: p.target, Name: p.Name,
		Worst: []record.Finding{}, LeftOpen: []record.OpenThread{}, Warnings: []string{},
	}
	p.readComments(p.threads)
	p.readFindings(report.Findings)
	p.Closing.Run = report.Run.And(p.checkedRun())

	p.dropCopies()
	p.pairSameSentences(true)
	if p.Judge == nil {
		p.pairSameSentences(false)
	}
	p.dropRepeats(ctx)
	onThreads := p.settleComments()
	p.placeNew()
	p.Actions = append(p.Actions, onThreads...)
	p.recordDropped()

	stillListed := p.stillListed()
	p.summarise(stillListed)
	p.closeGate(stillListed)
	p.warnOfRun()
	return p.Plan, ctx.Err()
}

func (p *planner) recordDropped() {
	for _, f := range p.findings {
		if !f.counts {
			p.Uncounted++
		} else if f.repeats != nil {
			p.Duplicates = append(p.Duplicates, f.duplicate())
		}
	}
}

func (p *planner) warn(format string, args ...any) {
	p.Closing.Warnings = append(p.Closing.Warnings, fmt.Sprintf(format, args...))
}

// warnOfRun names what makes this plan say less than it could.
func (p *planner) warnOfRun() {
	switch {
	case p.Closing.Run.State == record.RunPartial:
		p.warn("the tool's run is partial, so nothing is resolved: %s", p.Closing.Run.Reason)
	case p.Closing.Run.State == record.RunEmpty && p.Exhaustive:
		p.warn("%s, so nothing is resolved; %s", p.Closing.Run.Reason, emptyRemedy)
	case p.Closing.Run.State == record.RunEmpty:
		p.warn("%s; did the tool run?", p.Closing.Run.Reason)
	case p.Exhaustive && p.caps.reached && p.caps.known:
		p.warn("golangci-lint may have left findings out; run it with " +
			"--max-same-issues 0 --max-issues-per-linter 0 --uniq-by-line=false")
	}
	if len(p.judgeFailures) > 0 {
		p.warn("the judge failed on %s, so those findings are posted and those comments stay open: %s",
			text.Count(p.judgeFailures.Total(), "question"), p.judgeFailures.Names()[0])
	}
	if p.pull.Incomplete {
		p.warn("the recording of %s is incomplete, so no comment is resolved", p.pull.Key())
	}
	if len(p.unknownFiles) > 0 {
		p.warn("the findings name %s that the head lacks or has more than once, such as %s; run the tool from the repository's root",
			text.Count(len(p.unknownFiles), "file"), p.unknownFiles[0])
	}
}

const emptyRemedy = `if the tool prints nothing when all is well, write [] in its place`
