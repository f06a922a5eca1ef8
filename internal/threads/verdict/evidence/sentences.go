package evidence

import (
	"cmp"

	"dokimi/internal/record"
)

// InWords is what a kind of evidence says. A script's own kind stands for itself.
func InWords(kind string) string { return cmp.Or(sentences[kind], kind) }

var sentences = map[string]string{
	Skipped:                 "The thread is skipped",
	CommitMissing:           "The clone lacks a commit",
	Unreadable:              "The code cannot be read",
	Judge:                   "A judge gave the outcome",
	record.OverrideEvidence: "A person gave the outcome",

	SuggestionApplied:    "The suggestion stands in the merged code as written",
	SuggestionAdapted:    "Most of the suggestion stands in the merged code",
	SuggestionLost:       "The suggestion was applied, and then rewritten",
	SuggestionNotApplied: "The suggestion was not applied",
	ProposalAdded:        "Code that the comment proposes came",
	ProposalElsewhere:    "Code that the comment proposes came further off",
	ProposalRemoved:      "Code that the comment would replace went",

	LinesChanged:    "The commented lines changed",
	LinesKept:       "Most of the commented lines stayed",
	TouchedUp:       "The change to them is a small edit",
	RemovedAsAsked:  "They were removed, and the comment asks for a removal",
	RewrittenAround: "Much else was rewritten with them",
	FileDeleted:     "The file was deleted",
	FileRenamed:     "The file was renamed as asked",
	AddedBeside:     "Lines were added next to the commented ones",
	ChangedNearby:   "Something changed near the commented lines",
	UnrelatedChange: "That change has nothing in common with the comment",
	ChangedFurther:  "Something changed further off",
	Unchanged:       "Nothing changed at or near the commented lines",
	FileUnchanged:   "Nothing changed in their file",
	NothingFollowed: "The pull request changed nothing after the comment",
	WhitespaceOnly:  "Only the layout of the lines changed",
	MovedOnly:       "The lines only moved",
	MovedAway:       "They are in another file as they were, and no move was asked for",
	ChangedAside:    "The lines changed in something else, such as a name, and the code is still there",
	MovedAndChanged: "The lines moved, and changed there",
	NotOwnChange:    "The base branch or a formatter changed the lines",
	AnswersOther:    "The change here fits another thread better",
	OthersChanged:   "The other threads on that commit whose lines changed",
	FixMade:         "A fix was made",
	FixUndone:       "The commented code came back",

	ChangedPromptly: "The change came within hours of the thread",
	ChangedLate:     "The change came only after other work",
	ChangedNext:     "Few commits came between the comment and the change",
	BroadCommit:     "The commit changed many files",
	CommitEchoes:    "A later commit's message has the comment's words",
	CommitAnswers:   "The commit's subject speaks of review",

	FromHunk:     "The thread's hunk stands in for the reviewed code",
	HunkResized:  "The hunk has another length in the merged code",
	Outdated:     "GitHub shows the thread as outdated",
	NoChangeSeen: "Nothing shows that the lines changed",

	NamesChanged:      "A name from the comment came or went nearby",
	NamesElsewhere:    "A name from the comment came or went elsewhere",
	NewNamesAdded:     "New code that the comment quotes came",
	NewNamesAbsent:    "New code that the comment quotes did not come",
	QuoteGone:         "Code that the comment quotes went",
	QuoteStays:        "Code that the comment quotes is still there",
	ReplyNamesChanged: "A name from a reply came or went nearby",
	WordsEchoed:       "The comment's rarer words came or went nearby",
	EchoedElsewhere:   "The comment's rarer words came or went elsewhere",
	TestAdded:         "A test grew, as asked",

	Remark:   "The comment asks for nothing",
	Question: "The comment holds a question",
	Demand:   "The comment asks for a change",
	ForLater: "The comment speaks of another pull request",
	ByBot:    "The comment is a bot's",

	ReplyDone:          "A reply says that it is done",
	ReplyPromised:      "A reply promises to do it",
	ReplyAgreed:        "A reply agrees",
	ReplyUnread:        "The replies could not be understood",
	ReplyDiscussed:     "The replies take no side",
	ReplyObjected:      "A reply argues against it",
	ReplyDeclined:      "A reply refuses it",
	ReplyDeferred:      "A reply puts it off",
	Withdrawn:          "The reviewer took it back",
	AnswerAccepted:     "The reviewer accepted an answer",
	ReviewerInsisted:   "The reviewer asked again",
	ClaimWithoutChange: "No change in the merged code bears that reply out",
	CitedFixMerged:     "What the cited commit changed is in the merged code",
	CitedFixLost:       "What the cited commit changed is not in the merged code",
	Resolved:           "The thread is marked resolved",

	BaseRate:     "What any thread starts from",
	ReplyWording: "The wording of the replies",
}
