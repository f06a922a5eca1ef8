#!/usr/bin/env bash
# Posts a tool's new findings on a pull request, and resolves the fixed ones.
set -euo pipefail

usage() {
	cat <<'END'
usage: bot.sh --pr NUMBER --from LOGIN --findings FILE [--before SHA] [options]

Run it in a full clone, with the pull request's head checked out. It needs gh, and
a token in GH_TOKEN.

  --before SHA  the head before this push
  --base SHA    what annotations compare the head with, in place of the pull request's base

--dry-run, --annotations, --job-summary and --workflow go to dokimi-post, and all
other options to dokimi-dedup. With --annotations and --base, no token or --pr is needed.
END
}

misuse() {
	echo "bot.sh: $1" >&2
	usage >&2
	exit 2
}

read_arguments() {
	while (($# > 0)); do
		if [[ $1 =~ ^--(pr|from|before|base|name|job-summary|pass-env|judge-[a-z-]+)= ]]; then
			set -- "${1%%=*}" "${1#*=}" "${@:2}"
		fi
		case $1 in
		-h | --help) usage && exit ;;
		--pr) number=${2-} && shift ;;
		--from) from=${2-} && shift ;;
		--before) before=${2-} && shift ;;
		--base) base=${2-} && shift ;;
		--annotations) post+=("$1") && annotates=true ;;
		--judge-dry-run) misuse "--judge-dry-run makes no plan to post; give it to the stages themselves" ;;
		--workflow) post+=("$1") && in_workflow=true ;;
		--dry-run) post+=("$1") ;;
		--job-summary) post+=("$1" "${2-}") && shift ;;
		--name | --pass-env | --judge-*) addressed+=("$1" "${2-}") && dedup+=("$1" "${2-}") && shift ;;
		*) dedup+=("$1") ;;
		esac
		shift || break
	done
}

# record saves the pull request. Annotations can do without its threads, and then count every finding.
record() {
	if [[ -n $number ]]; then
		gh api graphql --paginate -F owner='{owner}' -F name='{repo}' -F number="$number" \
			-f query="$(dokimi-mine --print-pr-query)" >"$work/pr.json" 2>"$work/gh.log" && return
		cat "$work/gh.log" >&2
		if $in_workflow && ! $annotates && grep -q 'not accessible by' "$work/gh.log"; then
			echo "::warning::the token cannot read the pull request, so the findings are annotations; comments need pull-requests: write"
			post+=(--annotations) && annotates=true
		fi
		if ! $annotates || [[ -z $base ]]; then
			echo "bot.sh: the pull request cannot be read; the token needs pull-requests: read" >&2
			return 1
		fi
		echo "bot.sh: the pull request cannot be read, so no dismissal is known" >&2
	fi
	# A plan must name its pull request, though annotations send nothing to it.
	printf '{"id": "none", "number": %d, "state": "OPEN", "author": null, "baseRefOid": null, "reviewThreads": []}\n' \
		"${number:-1}" >"$work/pr.json"
}

# fetch_if_missing gets a commit by its SHA. After a force-push the clone lacks the old head.
fetch_if_missing() {
	if [[ $1 =~ ^[0-9a-f]*[1-9a-f][0-9a-f]*$ ]] && ! git cat-file -e "$1" 2>/dev/null; then
		git fetch --quiet origin "$1" || true
	fi
}

# compare_with_base puts --base in place of the pull request's own.
compare_with_base() {
	local commit
	fetch_if_missing "$base"
	if ! commit=$(git rev-parse --verify --quiet --end-of-options "$base^{commit}"); then
		echo "bot.sh: the base is not in the clone, and origin does not give it, so what has changed is unknown" >&2
		return 1
	fi
	if [[ $(git rev-parse --is-shallow-repository) == false ]] && ! git merge-base "$commit" HEAD >/dev/null; then
		echo "bot.sh: the head shares no history with the base $commit, so what has changed is unknown" >&2
		return 1
	fi
	mine+=(--jq "if .type == \"pr\" then .base = \"$commit\" else .pr.base = \"$commit\" end")
}

number='' from='' before='' base='' annotates=false in_workflow=false
# The arrays hold each stage's options. None is empty, which an old bash would refuse.
mine=(dokimi-mine) addressed=(dokimi-addressed) dedup=(dokimi-dedup) post=(dokimi-post)
read_arguments "$@"
if [[ -z $from ]]; then
	misuse "--from is required"
elif [[ -z $number ]] && ! { $annotates && [[ -n $base ]]; }; then
	misuse "--pr is required"
fi

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
PATH=$here/bin:$here:$PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# dokimi-addressed warns if it stays missing.
fetch_if_missing "$before"
record
if $annotates && [[ -n $base ]]; then
	compare_with_base
fi
"${mine[@]}" --from "$from" <"$work/pr.json" | dokimi-anchor --fetch |
	"${addressed[@]}" --push "$before..HEAD" >"$work/pushed.ndjson"

# Under --fail-on the plan is whole and the status is 1. After an error there is no plan.
status=0
"${dedup[@]}" -- "$work/pushed.ndjson" >"$work/plan.ndjson" || status=$?
if [[ -s $work/plan.ndjson ]]; then
	"${post[@]}" --where '.type == "action"' "$work/plan.ndjson"
fi
exit "$status"
