#!/usr/bin/env bash
# The review bot as a pipe of filters, to copy and change. Run it in a checkout, with the forge's token:
#
#   bot.sh --pr NUMBER --findings FILE [--before SHA] [--head SHA] [--from LOGIN]
#
# Any other call goes to dokimi-bot, which has all the options, and reads the CI's variables.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
PATH=$here/bin:$here:$PATH

arguments=("$@") number='' findings=() before='' head=HEAD from=@me
while (($# >= 2)); do
	case $1 in
	--pr) number=$2 ;;
	--findings) findings+=("$2") ;;
	--before) before=$2 ;;
	--head) head=$2 ;;
	--from) from=$2 ;;
	*) break ;;
	esac
	shift 2
done
if (($# > 0 || ${#findings[@]} != 1)) || [[ -z $number || ${findings[0]} == - ]]; then
	exec dokimi-bot ${arguments[@]+"${arguments[@]}"}
fi

threads=$(mktemp)
trap 'rm -f "$threads"' EXIT

# Record the pull request, keep the bot's threads, and find their places. This fetches what the clone lacks.
dokimi-record --pr "$number" |
	dokimi-mine --from "$from" |
	dokimi-anchor --fetch --fetch-also "$before" --fetch-also "$head" --fetch-also HEAD >"$threads"

# See what the push did to each thread, plan what to post and to resolve, and do that.
dokimi-addressed --push "$before..$head" "$threads" |
	dokimi-dedup --findings "${findings[0]}" |
	dokimi-post --where '.type == "action"'
