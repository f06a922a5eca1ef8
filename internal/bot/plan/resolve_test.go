package plan

import (
	"testing"

	"dokimi/internal/marker"
	"dokimi/internal/record"
)

var (
	// silentLinter and seenFix are each enough to resolve.
	silentLinter = facts{run: record.RunWhole, exhaustive: true, fileChanged: true}
	seenFix      = facts{run: record.RunWhole, fileChanged: true, linesChanged: true, codeIsFixed: true}
)

func (f facts) with(change func(*facts)) facts {
	change(&f)
	return f
}

func TestDecideOpen(t *testing.T) {
	for name, c := range map[string]struct {
		change              func(*facts)
		ofLinter, ofSeenFix claim
	}{
		"nothing against":     {func(*facts) {}, unreported, fixed},
		"still reported":      {func(f *facts) { f.reported = true }, noClaim, noClaim},
		"may be reported":     {func(f *facts) { f.mayBeReported = true }, noClaim, noClaim},
		"a person objected":   {func(f *facts) { f.contested = true }, noClaim, noClaim},
		"replies are missing": {func(f *facts) { f.repliesMissing = true }, noClaim, noClaim},
		"newer than the push": {func(f *facts) { f.newer = true }, noClaim, noClaim},
		"a partial run":       {func(f *facts) { f.run = record.RunPartial }, noClaim, noClaim},
		"an empty run":        {func(f *facts) { f.run = record.RunEmpty }, noClaim, fixed},
		"an unchanged file":   {func(f *facts) { f.fileChanged = false }, noClaim, noClaim},
		"a cap":               {func(f *facts) { f.mayBeCapped = true }, noClaim, fixed},
		"a cap, same lines":   {func(f *facts) { f.mayBeCapped, f.linesChanged = true, false }, noClaim, noClaim},
		"a model's silence":   {func(f *facts) { f.exhaustive, f.codeIsFixed = false, false }, noClaim, noClaim},
	} {
		ofLinter, ofSeenFix := decideOpen(silentLinter.with(c.change)), decideOpen(seenFix.with(c.change))
		if ofLinter.claim != c.ofLinter || ofSeenFix.claim != c.ofSeenFix || ofLinter.reason == "" {
			t.Errorf("%s gives %+v for a linter, and %+v for a fix that is seen", name, ofLinter, ofSeenFix)
		}
	}
}

func TestDecideClosed(t *testing.T) {
	reverted := facts{run: record.RunWhole, linesAsCommented: true, fixIsGone: true}
	for name, c := range map[string]struct {
		facts facts
		seen  marker.Seen
		want  claim
	}{
		"the fix stands":            {seenFix, marker.SeenOnLines, noClaim},
		"reported again":            {seenFix.with(func(f *facts) { f.reported = true }), marker.SeenOnLines, back},
		"reported by an older push": {facts{reported: true, newer: true}, marker.SeenOnLines, noClaim},
		"the lines are back":        {reverted.with(func(f *facts) { f.fixIsGone = false }), marker.SeenOnLines, back},
		"the guard beside is gone":  {reverted, marker.SeenNearby, back},
		"the guard beside stands": {
			reverted.with(func(f *facts) { f.fixIsGone = false }), marker.SeenNearby, noClaim,
		},
		"an early marker":        {reverted, "", back},
		"the fix was never near": {reverted, marker.SeenElsewhere, noClaim},
		"a linter accepts the lines": {
			reverted.with(func(f *facts) { f.exhaustive = true }), marker.SeenOnLines, noClaim,
		},
		"a capped linter": {
			reverted.with(func(f *facts) { f.exhaustive, f.mayBeCapped = true, true }), marker.SeenOnLines, back,
		},
		"a linter that broke": {
			reverted.with(func(f *facts) { f.exhaustive, f.run = true, record.RunPartial }), "", noClaim,
		},
	} {
		if got := decideClosed(c.facts, c.seen); got.claim != c.want {
			t.Errorf("%s gives %+v", name, got)
		}
	}
}
