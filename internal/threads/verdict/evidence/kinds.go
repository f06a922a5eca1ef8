package evidence

import (
	"slices"

	"dokimi/internal/record"
)

// The kinds of evidence. docs/evidence.md explains each.
const (
	Skipped       = "skipped"
	CommitMissing = "commit_missing"
	Unreadable    = "unreadable"
	Judge         = "judge"

	SuggestionApplied    = "suggestion_applied"
	SuggestionAdapted    = "suggestion_adapted"
	SuggestionLost       = "suggestion_lost"
	SuggestionNotApplied = "suggestion_not_applied"
	ProposalAdded        = "proposal_added"
	ProposalElsewhere    = "proposal_added_elsewhere"
	ProposalRemoved      = "proposal_removed"

	LinesChanged    = "lines_changed"
	LinesKept       = "lines_mostly_kept"
	TouchedUp       = "lines_touched_up"
	RemovedAsAsked  = "removed_as_asked"
	RewrittenAround = "rewritten_around"
	FileDeleted     = "file_deleted"
	FileRenamed     = "file_renamed"
	AddedBeside     = "added_beside"
	ChangedNearby   = "changed_nearby"
	UnrelatedChange = "change_shares_nothing"
	ChangedFurther  = "changed_further_off"
	Unchanged       = "unchanged"
	FileUnchanged   = "file_unchanged"
	NothingFollowed = "nothing_followed"
	WhitespaceOnly  = "whitespace_only"
	MovedOnly       = "moved_only"
	MovedAway       = "moved_to_other_file"
	ChangedAside    = "changed_aside"
	MovedAndChanged = "moved_and_changed"
	NotOwnChange    = "not_own_change"
	AnswersOther    = "answers_other_thread"
	OthersChanged   = "other_threads_changed"
	FixMade         = "fix_made"
	FixUndone       = "fix_undone"

	ChangedPromptly = "changed_promptly"
	ChangedLate     = "changed_late"
	ChangedNext     = "changed_next"
	BroadCommit     = "broad_commit"
	CommitEchoes    = "commit_echoes"
	CommitAnswers   = "commit_answers_review"

	FromHunk     = "from_hunk"
	HunkResized  = "hunk_resized"
	Outdated     = "outdated"
	NoChangeSeen = "no_change_seen"

	NamesChanged      = "names_changed"
	NamesElsewhere    = "names_changed_elsewhere"
	NewNamesAdded     = "new_names_added"
	NewNamesAbsent    = "new_names_absent"
	QuoteGone         = "quoted_code_gone"
	QuoteStays        = "quoted_code_stays"
	ReplyNamesChanged = "reply_names_changed"
	WordsEchoed       = "words_echoed"
	EchoedElsewhere   = "words_echoed_elsewhere"
	TestAdded         = "test_added"

	Remark   = "remark"
	Question = "question"
	Demand   = "demand"
	ForLater = "for_later"
	ByBot    = "by_bot"

	ReplyDone          = "reply_done"
	ReplyPromised      = "reply_promised"
	ReplyAgreed        = "reply_agreed"
	ReplyUnread        = "reply_unread"
	ReplyDiscussed     = "reply_discussed"
	ReplyObjected      = "reply_objected"
	ReplyDeclined      = "reply_declined"
	ReplyDeferred      = "reply_deferred"
	Withdrawn          = "reviewer_withdrew"
	AnswerAccepted     = "reviewer_accepted"
	ReviewerInsisted   = "reviewer_insisted"
	ClaimWithoutChange = "claim_without_change"
	CitedFixMerged     = "cited_fix_merged"
	CitedFixLost       = "cited_fix_lost"
	Resolved           = "resolved"

	// The model adds these.
	BaseRate     = "base_rate"
	ReplyWording = "reply_wording"
)

// List is the evidence on one thread.
type List []record.Evidence

// Has reports whether the list holds any of some kinds.
func (l List) Has(kinds ...string) bool {
	return slices.ContainsFunc(l, func(e record.Evidence) bool { return slices.Contains(kinds, e.Kind) })
}
