package verdict

import "dokimi/internal/prose"

// The kinds of evidence. docs/addressed.md explains each.
const (
	kindSkipped       = "skipped"
	kindCommitMissing = "commit_missing"
	kindUnreadable    = "unreadable"
	kindJudge         = "judge"

	kindSuggestionApplied    = "suggestion_applied"
	kindSuggestionAdapted    = "suggestion_adapted"
	kindSuggestionLost       = "suggestion_lost"
	kindSuggestionNotApplied = "suggestion_not_applied"

	kindLinesChanged    = "lines_changed"
	kindFileDeleted     = "file_deleted"
	kindFileRenamed     = "file_renamed"
	kindAddedBeside     = "added_beside"
	kindChangedNearby   = "changed_nearby"
	kindTouchedUp       = "lines_touched_up"
	kindRemovedAsAsked  = "removed_as_asked"
	kindChangedPromptly = "changed_promptly"
	kindChangedLate     = "changed_late"
	kindUnchanged       = "unchanged"
	kindNothingFollowed = "nothing_followed"
	kindWhitespaceOnly  = "whitespace_only"
	kindMovedOnly       = "moved_only"
	kindNotOwnChange    = "not_own_change"
	kindAnswersOther    = "answers_other_thread"
	kindFixMade         = "fix_made"
	kindFixUndone       = "fix_undone"

	kindOutdated     = "outdated"
	kindNoChangeSeen = "no_change_seen"

	kindNamesChanged      = "names_changed"
	kindNamesElsewhere    = "names_changed_elsewhere"
	kindReplyNamesChanged = "reply_names_changed"
	kindWordsEchoed       = "words_echoed"
	kindTestAdded         = "test_added"

	kindRemark   = "remark"
	kindQuestion = "question"
	kindByBot    = "by_bot"

	kindReplyDone        = "reply_done"
	kindReplyPromised    = "reply_promised"
	kindReplyAgreed      = "reply_agreed"
	kindReplyDiscussed   = "reply_discussed"
	kindReplyObjected    = "reply_objected"
	kindReplyDeclined    = "reply_declined"
	kindReplyDeferred    = "reply_deferred"
	kindWithdrawn        = "reviewer_withdrew"
	kindAnswerAccepted   = "reviewer_accepted"
	kindReviewerInsisted = "reviewer_insisted"
	kindResolved         = "resolved"
)

var stanceKinds = map[prose.Stance]string{
	prose.Done: kindReplyDone, prose.Promised: kindReplyPromised, prose.Agreed: kindReplyAgreed,
	prose.Discussed: kindReplyDiscussed, prose.Objected: kindReplyObjected,
	prose.Declined: kindReplyDeclined, prose.Deferred: kindReplyDeferred, prose.Withdrawn: kindWithdrawn,
}
