#!/usr/bin/env bash
# Posts a tool's new findings on a pull request, and resolves the fixed ones.
set -euo pipefail

usage() {
	cat <<'END'
usage: bot.sh --pr NUMBER --from LOGIN --findings FILE [--before SHA] [options]

Run it in a full clone, with the pull request's head checked out. It needs gh, and
a token in GH_TOKEN.

  --before SHA  the head before this push
  --base SHA    what the head is to be compared with, in place of the pull request's base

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
		--dry-run | --workflow) post+=("$1") ;;
		--job-summary) post+=("$1" "${2-}") && shift ;;
		--name | --pass-env | --judge-*) addressed+=("$1" "${2-}") && dedup+=("$1" "${2-}") && shift ;;
		*) dedup+=("$1") ;;
		esac
		shift || break
	done
}

# record prints the pull request. Annotations can do without its threads, and then count every finding.
record() {
	if [[ -n $number ]] && gh api graphql --paginate -F owner='{owner}' -F name='{repo}' -F number="$number" \
		-f query="$(dokimi-mine --print-pr-query)" >"$work/pr.json"; then
		cat "$work/pr.json"
	elif $annotates && [[ -n $base ]]; then
		[[ -z $number ]] || echo "bot.sh: the pull request cannot be read, so no dismissal is known" >&2
		# A plan must name its pull request, though annotations send nothing to it.
		printf '{"id": "none", "number": %d, "state": "OPEN", "author": null, "baseRefOid": "%s", "reviewThreads": []}\n' \
			"${number:-1}" "$base"
	else
		echo "bot.sh: the pull request cannot be read; the token needs pull-requests: read" >&2
		return 1
	fi
}

# fetch_if_missing gets a commit by its SHA. After a force-push the clone lacks the old head.
fetch_if_missing() {
	if [[ $1 =~ ^[0-9a-f]*[1-9a-f][0-9a-f]*$ ]] && ! git cat-file -e "$1" 2>/dev/null; then
		git fetch --quiet origin "$1" || true
	fi
}

number='' from='' before='' base='' annotates=false
# The arrays hold each stage's options. None is empty, which an old bash would refuse.
mine=(dokimi-mine) addressed=(dokimi-addressed) dedup=(dokimi-dedup) post=(dokimi-post)
read_arguments "$@"
if [[ -z $from ]]; then
	misuse "--from is required"
elif [[ -z $number ]] && ! { $annotates && [[ -n $base ]]; }; then
	misuse "--pr is required"
fi
if [[ -n $base ]]; then
	fetch_if_missing "$base"
	base=$(git rev-parse --verify --quiet --end-of-options "$base^{commit}") ||
		misuse "--base is not in the clone; fetch it, as actions/checkout does with fetch-depth: 0"
	mine+=(--jq "if .type == \"pr\" then .base = \"$base\" else .pr.base = \"$base\" end")
fi

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
PATH=$here/bin:$here:$PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# dokimi-addressed warns if it stays missing.
fetch_if_missing "$before"
record | "${mine[@]}" --from "$from" | dokimi-anchor --fetch | "${addressed[@]}" --push "$before..HEAD" >"$work/pushed.ndjson"

# Under --fail-on the plan is whole and the status is 1. After an error there is no plan.
status=0
"${dedup[@]}" -- "$work/pushed.ndjson" >"$work/plan.ndjson" || status=$?
if [[ -s $work/plan.ndjson ]]; then
	"${post[@]}" --where '.type == "action"' "$work/plan.ndjson"
fi
exit "$status"
