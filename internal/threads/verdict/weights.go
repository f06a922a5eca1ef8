package verdict

// Weights say what each kind of evidence adds to the log-odds that a thread
// was addressed. They favour neither answer, although most threads are.
type Weights map[string]float64

// Bias is the key of the weight that every thread starts from.
const Bias = "bias"

// Fitted returns the weights that tools/fit finds on labelled threads.
func Fitted() Weights { return fitted }

// SetByHand returns the weights that are set by judgement, because the labelled
// threads have too few such cases or none.
func SetByHand() Weights { return setByHand }

var setByHand = Weights{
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
	Bias:                     -0.4,
	kindLinesChanged:         1.5,
	kindReplyDone:            1.3,
	kindSuggestionAdapted:    1.2,
	kindNamesElsewhere:       1.1,
	kindChangedPromptly:      1.0,
	kindAddedBeside:          0.8,
	kindRemovedAsAsked:       0.8,
	kindReviewerInsisted:     0.8,
	kindTouchedUp:            0.5,
	kindNamesChanged:         0.5,
	kindReplyNamesChanged:    0.5,
	kindWordsEchoed:          0.4,
	kindReplyPromised:        0.3,
	kindTestAdded:            0.2,
	kindAnswersOther:         -0.1,
	kindReplyAgreed:          -0.2,
	kindQuestion:             -0.6,
	kindChangedLate:          -0.7,
	kindChangedNearby:        -0.7,
	kindNoChangeSeen:         -0.8,
	kindSuggestionNotApplied: -0.9,
	kindSuggestionLost:       -1.0,
	kindReplyDiscussed:       -1.6,
	kindAnswerAccepted:       -1.6,
	kindUnchanged:            -1.7,
	kindReplyObjected:        -2.2,
}
