package addressed

// Weights say what each kind of evidence adds to the log-odds that a thread
// was addressed. They favour neither answer, although most threads are.
type Weights map[string]float64

// Bias is the key of the weight that every thread starts from.
const Bias = "bias"

// Fitted returns the weights that tools/fit finds on labelled threads.
func Fitted() Weights { return fitted }

// Judged returns the weights that are set by judgement, because the labelled
// threads have too few such cases or none.
func Judged() Weights { return judged }

var judged = Weights{
	kindByBot:          -0.7,
	kindResolved:       0.4,
	kindOutdated:       1.2,
	kindFileDeleted:    1.2,
	kindFileRenamed:    2,
	kindMovedOnly:      -1.2,
	kindWhitespaceOnly: -1,
	kindNotOwnChange:   -0.5,
	kindReplyDeclined:  -1.4,
	kindReplyDeferred:  -1.2,
	kindWithdrawn:      -1.4,
	kindRemark:         -1,
}

var fitted = Weights{
	Bias:                     -0.6,
	kindLinesChanged:         1.7,
	kindReplyDone:            1.4,
	kindSuggestionAdapted:    1.2,
	kindNamesElsewhere:       1.1,
	kindChangedPromptly:      1.0,
	kindReviewerInsisted:     0.8,
	kindChangedBeside:        0.7,
	kindRemovedAsAsked:       0.6,
	kindTestAdded:            0.6,
	kindTouchedUp:            0.5,
	kindNamesChanged:         0.5,
	kindReplyNamesChanged:    0.5,
	kindReplyPromised:        0.5,
	kindWordsEchoed:          0.3,
	kindAnswersOther:         -0.2,
	kindQuestion:             -0.3,
	kindChangedNearby:        -0.4,
	kindReplyAgreed:          -0.4,
	kindNoChangeSeen:         -0.6,
	kindChangedLate:          -0.7,
	kindSuggestionNotApplied: -0.9,
	kindSuggestionLost:       -1.1,
	kindUnchanged:            -1.4,
	kindAnswerAccepted:       -1.5,
	kindReplyDiscussed:       -1.7,
	kindReplyObjected:        -2.3,
}
