#!/usr/bin/env bash
# Turns the action's inputs and its event into a call of bot.sh.
set -euo pipefail

fail() {
	echo "::error::dokimi: $1"
	exit 1
}

# A merge queue names its branch after the pull request.
if [[ -z $NUMBER && $QUEUE_REF =~ /pr-([0-9]+)-[0-9a-f]+$ ]]; then
	NUMBER=${BASH_REMATCH[1]}
fi

can_comment() {
	[[ $GITHUB_EVENT_NAME == pull_request_target ]] && return
	[[ $HEAD_REPOSITORY == "$GITHUB_REPOSITORY" && ${GITHUB_ACTOR-} != 'dependabot[bot]' ]]
}

case $MODE in
auto) can_comment || MODE=annotations ;;
comments) [[ -n $HEAD_REPOSITORY ]] || MODE=annotations ;;
annotations) ;;
*) fail "mode must be auto, comments or annotations" ;;
esac
checked_out=$(git rev-parse HEAD) || fail "there is no checkout here: use actions/checkout first, and give its path as working-directory"
if [[ -n $HEAD && $checked_out != "$HEAD" ]]; then
	fail "the pull request's head must be checked out: give actions/checkout its head.sha as ref, and fetch-depth: 0"
fi

# Outside a pull request, a branch or a tag answers for all that the default branch lacks, and that branch for its push.
if [[ -z $BASE && $GITHUB_REF == "refs/heads/$DEFAULT_BRANCH" && $BEFORE =~ [1-9a-f] ]]; then
	BASE=$BEFORE
elif [[ -z $BASE ]]; then
	BASE=origin/$DEFAULT_BRANCH
	git rev-parse --verify --quiet "$BASE" >/dev/null || fail "the default branch is not in the clone: give actions/checkout fetch-depth: 0"
	if [[ -n $ONLY ]] && git merge-base --is-ancestor HEAD "$BASE"; then
		echo "::warning::dokimi: this commit is on the default branch and no push of it is known, so no line is new; without 'only', all findings count"
	fi
fi

options=(--workflow --from "$ACCOUNT" --exhaustive="$EXHAUSTIVE" --max-resolves 100 --base "$BASE")
# add OPTION VALUES gives an option once for each line of a value.
add() {
	local value
	while IFS= read -r value; do
		[[ -z $value ]] || options+=(${1:+"$1"} "$value")
	done <<<"$2"
}
add --pr "$NUMBER"
add --before "$BEFORE"
add --name "$NAME"
add --only "$ONLY"
add --min-severity "$MIN_SEVERITY"
add --fail-on "$FAIL_ON"
add --findings "$FINDINGS"
add --errorformat "$ERRORFORMAT"
add --job-summary "${GITHUB_STEP_SUMMARY-}"
add '' "$MORE_OPTIONS"
[[ -z $JUDGE_CMD ]] || options+=(--judge-cmd "$JUDGE_CMD")
[[ $MODE != annotations ]] || options+=(--annotations)

# gh does not read the server from the runner's variables.
export GH_HOST=${GH_HOST:-${GITHUB_SERVER_URL#*://}} GH_REPO=$GITHUB_REPOSITORY
exec bot.sh "${options[@]}"
