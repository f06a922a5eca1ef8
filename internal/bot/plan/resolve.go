package plan

import (
	"dokimi/internal/marker"
	"dokimi/internal/record"
)

// This file decides what may be claimed of a comment. It reads nothing but its arguments.

// facts are all that is known of one of our comments after a push.
type facts struct {
	run        record.RunState
	exhaustive bool
	// watched says that we ran the tool, and so know that it was meant to cover the comment's file.
	watched bool

	// reported says that a finding repeats it, and mayBeReported that one could
	// not be compared with it: the judge failed, or the finding's path names no one file.
	reported, mayBeReported bool
	// mayBeCapped says that a limit of the tool's may have kept its finding out.
	mayBeCapped bool

	// codeIsFixed says that its suggestion was applied, or that a judge sees the fix.
	codeIsFixed bool
	// These are since it was written. They are false where that cannot be seen.
	treeChanged, fileChanged, linesChanged bool
	// silenced says that the code now turns the tool's rule off there.
	silenced bool
	// linesAsCommented and fixIsGone are seen too: the second says that no change stands which could be its fix.
	linesAsCommented, fixIsGone bool

	// contested says that a person has reopened it, or answered our word that it is fixed.
	contested bool
	// repliesMissing says that the recording may lack such an answer.
	repliesMissing bool
	// newer says that it was written after this push.
	newer bool
}

// verdict is what becomes of a comment, and why.
type verdict struct {
	claim  claim
	reason string
}

type claim int

const (
	noClaim claim = iota
	// fixed rests on the code, and unreported on the silence of a whole run.
	fixed
	unreported
	// back takes either of those back.
	back
)

const mayBeUnchecked = "an error may have kept the tool from checking it"

// decideOpen says whether an open comment may be resolved.
func decideOpen(f facts) verdict {
	stays := func(reason string) verdict { return verdict{noClaim, reason} }
	switch {
	case f.reported:
		return stays("it is still reported")
	case f.contested:
		return stays("a person has reopened it or answered")
	case f.repliesMissing:
		return stays("the recording lacks some replies")
	case f.newer:
		return stays("it was written after this push")
	case f.run == record.RunPartial:
		return stays(mayBeUnchecked)
	case f.run == record.RunEmpty && f.exhaustive:
		return stays("the tool printed nothing, as after a crash")
	case f.mayBeReported:
		return stays("a finding that could not be compared may repeat it")
	case !f.fileChanged && !f.mayBeFixedElsewhere():
		return stays("its file is not known to have changed")
	case f.mayBeCapped && (!f.codeIsFixed || !f.linesChanged):
		return stays("a limit of the tool's may have hidden it")
	case f.codeIsFixed:
		return verdict{fixed, "the code shows the fix"}
	case f.exhaustive && f.silenced:
		return verdict{unreported, "it was silenced in the code"}
	case f.exhaustive:
		return verdict{unreported, "it is no longer reported"}
	}
	return stays("nothing shows that it is fixed")
}

// decideClosed says whether a comment that we called fixed is back. seen is where we saw its fix.
func decideClosed(f facts, seen marker.Seen) verdict {
	switch {
	case f.newer:
		return verdict{}
	case f.reported:
		return verdict{back, "it is reported again"}
	case f.silenceIsProof():
		return verdict{}
	case seen == marker.SeenOnLines && f.linesAsCommented:
		return verdict{back, "the commented code is back"}
	case seen != marker.SeenElsewhere && f.fixIsGone && !f.exhaustive:
		return verdict{back, "the change that fixed it is gone"}
	}
	return verdict{}
}

// silenceIsProof reports whether the tool would have reported the comment's finding if it were there.
func (f facts) silenceIsProof() bool {
	return f.exhaustive && f.run == record.RunWhole && !f.mayBeCapped && !f.mayBeReported
}

// mayBeFixedElsewhere reports whether the tool's silence holds for a file that has not changed.
func (f facts) mayBeFixedElsewhere() bool { return f.exhaustive && f.watched && f.treeChanged }

// endsRow says whether a row of the summary is forgotten, which no finding repeats. commentIsOver says that the comment
// which it resembles was fixed or closed. No judge sees a row, so one that fails the gate waits for a person.
func endsRow(f facts, failsGate, commentIsOver bool) bool {
	isRewritten := f.run == record.RunWhole && f.linesChanged
	return f.silenceIsProof() || commentIsOver || isRewritten && !failsGate
}
