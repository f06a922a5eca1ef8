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
if [[ -n $HEAD && $(git rev-parse HEAD) != "$HEAD" ]]; then
	fail "the pull request's head must be checked out: give actions/checkout its head.sha as ref, and fetch-depth: 0"
fi

options=(--workflow --from "$ACCOUNT" --exhaustive="$EXHAUSTIVE" --max-resolves 100)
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
if [[ $MODE == annotations ]]; then
	# The first push of a branch has nothing before it.
	[[ $BASE =~ [1-9a-f] ]] || BASE=origin/$DEFAULT_BRANCH
	options+=(--annotations --base "$BASE")
fi

# gh does not read the server from the runner's variables.
export GH_HOST=${GH_HOST:-${GITHUB_SERVER_URL#*://}} GH_REPO=$GITHUB_REPOSITORY
exec bot.sh "${options[@]}"
