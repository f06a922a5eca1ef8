#!/usr/bin/env bash
# Shows the review bot on a made-up pull request, with no forge. grep plays the linter.
set -euo pipefail

unset "${!GIT_@}" GITHUB_ACTIONS GITEA_ACTIONS GITLAB_CI DOKIMI_REPO
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
export GIT_AUTHOR_NAME=author GIT_AUTHOR_EMAIL=author@example.invalid
export GIT_COMMITTER_NAME=author GIT_COMMITTER_EMAIL=author@example.invalid

git init --quiet --initial-branch=main "${1:?usage: bot.sh DIR}"
cd "$1"
export DOKIMI_BASE_CACHE=$PWD/.git/base

linter='grep -n "" cart.py /dev/null | sed -n \
	-e "s/^\([^:]*:[0-9]*\):.*float(.*/\1: error: Money is a Decimal, never a float./p" \
	-e "s/^\([^:]*:[0-9]*\):.*print(.*/\1: warning: Use the logger./p"'
tool=(--name lint --run "$linter" --exhaustive --only new)

# commit LINE... gives cart.py an old fault, and then these lines.
commit() {
	printf '%s\n' 'print("cart loaded")' '' 'def total(items):' "$@" >cart.py
	git add cart.py
	git commit --quiet --message 'Work on the cart'
}

# plan BEFORE THREADS is the bot's pipe, with a made-up recording in place of dokimi-record's.
plan() {
	printf '{"type": "recording", "repo": "acme/shop", "number": 1, "state": "OPEN", "base": "%s", "threads": [%s]}\n{"type": "recording_end"}\n' \
		"$(git rev-parse main)" "$2" | dokimi-mine -q --from 'acme[bot]' | dokimi-anchor -q |
		dokimi-addressed -q --push "$1..HEAD" | dokimi-dedup -q "${tool[@]}" >.git/plan
	dokimi-post -q --dry-run .git/plan --where '.type == "action" and .action != "reply"' \
		--jq '"  \(.action) \(.path):\(.line) \(.about)" + if .reason then " (\(.reason))" else "" end' | tr -d '"'
}

commit '    return 0'
git switch --quiet --create totals
commit '    print(items)' '    return sum(float(item.price) for item in items)'
echo 'Before a push, dokimi-bot prints the findings that main does not have:'
dokimi-bot "${tool[@]}" | sed 's/^/  /'

echo $'\nOn the pull request, each gets a comment:'
plan '' ''
threads=$(dokimi-post -q --dry-run .git/plan --where '.action == "comment"' --jq '{id: "T\(.line)", path, side, line,
	commit: .pr.head, resolved: false, comments: [{author: {login: "acme", bot: true}, body}]}' | paste -s -d , -)

echo $'\nThe next push fixes one, and moves the other, which is not posted again:'
commit '    """Add up the prices."""' '    print(items)' '    return sum(item.price for item in items)'
plan HEAD^ "$threads"
