#!/usr/bin/env bash
# Posts a tool's new findings on a pull request, and resolves the fixed ones.
set -euo pipefail

usage() {
	cat <<'END'
usage: bot.sh --pr NUMBER --from LOGIN --findings FILE [--before SHA] [--dry-run] [dokimi-dedup options]

Run it in a full clone, with the pull request's head checked out. It needs gh, and
a token in GH_TOKEN. --before is the head before this push.
END
}

number='' from='' before='' shared=() plan=() post=()
while (($# > 0)); do
	if [[ $1 == --*=* && $1 =~ ^--(pr|from|before|name|judge-[a-z-]+)= ]]; then
		set -- "${1%%=*}" "${1#*=}" "${@:2}"
	fi
	case $1 in
	-h | --help) usage && exit ;;
	--pr) number=${2-} && shift ;;
	--from) from=${2-} && shift ;;
	--before) before=${2-} && shift ;;
	--dry-run) post+=("$1") ;;
	--name | --judge-*) shared+=("$1" "${2-}") && shift ;;
	*) plan+=("$1") ;;
	esac
	shift || break
done
if [[ -z $number || -z $from ]]; then
	usage >&2
	exit 2
fi

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
PATH=$here/bin:$here:$PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# After a force-push the clone lacks the old head. dokimi-addressed warns if it stays missing.
if [[ $before =~ ^[0-9a-f]*[1-9a-f][0-9a-f]*$ ]] && ! git cat-file -e "$before" 2>/dev/null; then
	git fetch --quiet origin "$before" || true
fi
gh api graphql --paginate -F owner='{owner}' -F name='{repo}' -F number="$number" \
	-f query="$(dokimi-mine --print-pr-query)" >"$work/pr.json"
dokimi-mine --from "$from" "$work/pr.json" |
	dokimi-anchor --fetch |
	dokimi-addressed --push "$before..HEAD" ${shared[@]+"${shared[@]}"} >"$work/pushed.ndjson"

# Under --fail-on the plan is whole and the status is 1. After an error there is no plan.
status=0
dokimi-dedup ${shared[@]+"${shared[@]}"} ${plan[@]+"${plan[@]}"} -- "$work/pushed.ndjson" >"$work/plan.ndjson" || status=$?
if [[ -s $work/plan.ndjson ]]; then
	dokimi-post ${post[@]+"${post[@]}"} --where '.type == "action"' "$work/plan.ndjson"
fi
exit "$status"
