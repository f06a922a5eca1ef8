// Package plan decides what a review bot does after a push: which findings are
// new, and which comments are fixed. It touches nothing. In doubt, a finding is
// new and a comment stays open.
package plan

import (
	"context"
	"fmt"
	"slices"

	"dokimi/internal/findings"
	"dokimi/internal/forge"
	"dokimi/internal/forge/forges"
	"dokimi/internal/git"
	"dokimi/internal/history"
	"dokimi/internal/judge"
	"dokimi/internal/prose"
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
	// RunOnBase runs the tool on a commit, for OnlyNew. StoredBase returns what it said there on an earlier push.
	RunOnBase  func(context.Context, git.ID) (findings.Report, error)
	StoredBase func(git.ID) (findings.Report, bool)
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

// planner turns the findings and the comments of a checkout into a plan.
type planner struct {
	Options
	Plan
	*checkout
	writer
	// open and openRepinned count our comments that will be open after the plan.
	open, openRepinned int
}

// Push is a pull request after a push. Its records have been through dokimi-addressed --push.
type Push struct {
	pull    *record.PR
	threads []record.Thread
	pr      *history.PR
	dialect forge.Dialect
	// diff is read while the findings still are. It is needed only if there are any, and so diffErr waits for them.
	diff    pullDiff
	diffErr error
}

// ReadPush reads what a plan needs of the clone.
func ReadPush(repo *git.Repo, pull *record.PR, threads []record.Thread) (Push, error) {
	host, err := forges.Named(pull.Forge)
	if err != nil {
		return Push{}, err
	}
	ref := pull.PRRef
	ref.Head = record.Optional(pull.Push.After)
	pr, err := history.Load(repo, ref)
	if err != nil {
		return Push{}, err
	}
	if pr.Head != git.ParseID(ref.Head) {
		return Push{}, fmt.Errorf("%s: the head %s is %w", pull.Key(), ref.Head, git.ErrMissing)
	}
	push := Push{pull: pull, threads: threads, pr: pr, dialect: host.Dialect}
	push.diff, push.diffErr = readDiff(pr, host.Dialect)
	return push, nil
}

// Make plans one push.
func Make(ctx context.Context, push Push, tool ToolRun, options Options) (Plan, error) {
	co, err := readCheckout(ctx, push, tool, options)
	if err != nil {
		return Plan{}, err
	}
	repeats := matcher{Options: options, judgeFailures: text.Tally{}}
	repeats.dropRepeats(ctx, co.findings, co.comments)

	pull := push.pull
	p := planner{Options: options, checkout: co, writer: writer{prose.WriterFor(push.dialect.Live)}}
	p.Closing = record.Plan{
		Type: record.TypePlan, Name: p.Name, Run: co.tool.Run.And(co.newlyBroken()),
		PR:       record.Target{Forge: pull.Forge, Repo: pull.Repo, Number: pull.Number, NodeID: pull.NodeID, Head: pull.Push.After},
		LeftOpen: []record.OpenThread{}, Warnings: []string{},
	}
	onThreads := p.settleComments()
	p.Actions = append(p.placeNew(repeats), onThreads...)
	stillListed := p.stillListed()
	p.closeGate(stillListed)
	p.summarise(stillListed)
	p.warnOfRun(repeats.judgeFailures)
	return p.Plan, ctx.Err()
}

func (p *planner) warn(format string, args ...any) {
	p.Closing.Warnings = append(p.Closing.Warnings, fmt.Sprintf(format, args...))
}

// warnOfRun names what makes this plan say less than it could.
func (p *planner) warnOfRun(judgeFailures text.Tally) {
	if p.baseDoubt != "" {
		p.warn("the tool's run on the base %s is not whole, so there the findings on added lines count: %s", p.base.Short(), p.baseDoubt)
	}
	isHeldBack := func(thread record.OpenThread) bool { return thread.Reason == mayBeUnchecked }
	switch {
	case p.Closing.Run.State == record.RunPartial:
		p.warn("the tool's run is partial, so %s: %s", p.whatStaysOpen(), p.Closing.Run.Reason)
	case p.Closing.Run.State == record.RunEmpty && p.Exhaustive:
		p.warn("%s, so nothing is resolved; %s", p.Closing.Run.Reason, emptyRemedy)
	case p.Closing.Run.State == record.RunEmpty:
		p.warn("%s; did the tool run?", p.Closing.Run.Reason)
	case p.tool.Unproven != "" && slices.ContainsFunc(p.Closing.LeftOpen, isHeldBack):
		p.warn("nothing is resolved: %s", p.tool.Unproven)
	case p.tool.Caps.Reached != "":
		p.warn("%s", p.tool.Caps.Reached)
	}
	if len(judgeFailures) > 0 {
		p.warn("the judge failed on %s, so those findings are posted and those comments stay open: %s",
			text.Count(judgeFailures.Total(), "question"), judgeFailures.Names()[0])
	}
	if p.pull.Incomplete {
		p.warn("the recording of %s is incomplete, so no comment is resolved", p.pull.Key())
	}
	if len(p.unknownFiles) > 0 {
		p.warn("the findings name %s that the head lacks or has more than once, such as %s; run the tool from the repository's root",
			text.Count(len(p.unknownFiles), "file"), p.unknownFiles[0])
	}
}

// whatStaysOpen is the cost of a partial run.
func (p *planner) whatStaysOpen() string {
	if p.tool.Run.IsWhole() {
		return "nothing is resolved in the file that it could not check"
	}
	return "nothing is resolved"
}

const emptyRemedy = `when all is well, have it print [], or give it to --run and have it print nothing`
