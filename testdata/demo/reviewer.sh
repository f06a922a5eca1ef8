#!/usr/bin/env bash
# A demonstration, not a real reviewer. It flags an added line that has a TODO,
# or that has the code which a rule of AGENTS.md names:
#   - No `code`: the reason
set -euo pipefail

codes=(TODO) reasons=('Finish this TODO before merging.') rules=(unfinished)
# shellcheck disable=SC2016 # the backticks are markdown's
rule='^- No `([^`]+)`: ([^"\\]+)$'
if [[ -f AGENTS.md ]]; then
	while IFS= read -r text; do
		if [[ $text =~ $rule ]]; then
			codes+=("${BASH_REMATCH[1]}") reasons+=("No ${BASH_REMATCH[1]%(}: ${BASH_REMATCH[2]}.") rules+=('Review rules')
		fi
	done <AGENTS.md
fi

header='^@@ [^+]*\+([0-9]+)' separator=''
printf '```json\n['
while IFS= read -r text; do
	if [[ $text == '+++ b/'* ]]; then
		file=${text#+++ b/}
	elif [[ $text =~ $header ]]; then
		line=${BASH_REMATCH[1]}
	elif [[ $text == +* ]]; then
		for i in "${!codes[@]}"; do
			if [[ $text == *"${codes[i]}"* ]]; then
				printf '%s{"file": "%s", "line": %d, "severity": "minor", "rule": "%s", "message": "%s"}' \
					"$separator" "$file" "$line" "${rules[i]}" "${reasons[i]}"
				separator=,
			fi
		done
		line=$((line + 1))
	fi
done < <(git diff-tree -p -U0 HEAD)
printf ']\n```\n'
