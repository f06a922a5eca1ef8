package evidence

import (
	"cmp"
	"slices"

	"dokimi/internal/record"
)

// The kinds of evidence. docs/reference/evidence.md explains each.
const (
	LinesChanged    = "lines_changed"
	RemovedAsAsked  = "removed_as_asked"
	RewrittenAround = "rewritten_around"
	MovedAndChanged = "moved_and_changed"
	FileDeleted     = "file_deleted"
	ChangedNearby   = "changed_nearby"
	UnrelatedChange = "change_shares_nothing"
	ChangedAside    = "changed_aside"
	Unchanged       = "unchanged"
	NothingFollowed = "nothing_followed"
	FixMade         = "fix_made"
	FixUndone       = "fix_undone"

	SuggestionApplied    = "suggestion_applied"
	SuggestionNotApplied = "suggestion_not_applied"
	ProposalAdded        = "proposal_added"
	NewNamesAdded        = "new_names_added"
	WordsEchoed          = "words_echoed"
	NamesElsewhere       = "names_changed_elsewhere"

	ChangedNext   = "changed_next"
	BroadCommit   = "broad_commit"
	CommitAnswers = "commit_answers_review"

	Remark             = "remark"
	Question           = "question"
	ByBot              = "by_bot"
	ReplyDone          = "reply_done"
	ReplyPromised      = "reply_promised"
	ReplyDiscussed     = "reply_discussed"
	ReplyDeclined      = "reply_declined"
	ReplyDeferred      = "reply_deferred"
	ReplyWording       = "reply_wording"
	Withdrawn          = "reviewer_withdrew"
	ClaimWithoutChange = "claim_without_change"
	CitedFixMerged     = "cited_fix_merged"

	FromHunk      = "from_hunk"
	CommitMissing = "commit_missing"
	Unreadable    = "unreadable"
)

// These stand among the evidence, and say who decided.
const (
	Skipped  = "skipped"
	BaseRate = "base_rate"
	Judge    = "judge"
)

// InWords is what a kind of evidence says. A script's own kind stands for itself.
func InWords(kind string) string { return cmp.Or(sentences[kind], kind) }

var sentences = map[string]string{
	LinesChanged:    "The commented lines changed",
	RemovedAsAsked:  "They were removed, and the comment asks for a removal",
	RewrittenAround: "Much else was rewritten with them",
	MovedAndChanged: "The lines moved, and changed there",
	FileDeleted:     "The file was deleted",
	ChangedNearby:   "Something changed near the commented lines",
	UnrelatedChange: "That change has nothing in common with the comment",
	ChangedAside:    "The commented code is still there, under another name or in another file",
	Unchanged:       "No change is seen at or near the commented lines",
	NothingFollowed: "The pull request changed nothing after the comment",
	FixMade:         "A fix was made",
	FixUndone:       "The fix is not in the merged code",

	SuggestionApplied:    "The suggestion stands in the merged code as written",
	SuggestionNotApplied: "The suggestion was not applied",
	ProposalAdded:        "Code that the comment proposes came",
	NewNamesAdded:        "New code that the comment quotes came",
	WordsEchoed:          "The comment's rarer words came or went nearby",
	NamesElsewhere:       "A name or rare words from the thread came or went elsewhere",

	ChangedNext:   "Few commits came between the comment and the change",
	BroadCommit:   "The commit changed many files",
	CommitAnswers: "The commit's subject speaks of review",

	Remark:             "The comment asks for nothing",
	Question:           "The comment holds a question",
	ByBot:              "The comment is a bot's",
	ReplyDone:          "A reply says that it is done",
	ReplyPromised:      "A reply promises to do it",
	ReplyDiscussed:     "A reply explains or argues, and promises nothing",
	ReplyDeclined:      "A reply refuses it",
	ReplyDeferred:      "A reply puts it off",
	ReplyWording:       "The wording of the replies",
	Withdrawn:          "The reviewer took it back, or accepted an answer",
	ClaimWithoutChange: "A reply accepts the request, but no change bears that out",
	CitedFixMerged:     "What the cited commit changed is in the merged code",

	FromHunk:      "The thread's hunk stands in for the reviewed code",
	CommitMissing: "The clone lacks a commit",
	Unreadable:    "The code cannot be read",

	Skipped:                 "The thread is skipped",
	BaseRate:                "What any thread starts from",
	Judge:                   "A judge gave the outcome",
	record.OverrideEvidence: "A person gave the outcome",
}

// List is the evidence on one thread.
type List []record.Evidence

// Has reports whether the list holds any of some kinds.
func (l List) Has(kinds ...string) bool {
	return slices.ContainsFunc(l, func(e record.Evidence) bool { return slices.Contains(kinds, e.Kind) })
}
