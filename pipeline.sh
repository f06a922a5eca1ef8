#!/usr/bin/env bash
# The replay as a pipe of filters, to copy and change. dokimi-replay does the same job with
# more care, and gets any call that is not one of these:
#
#   pipeline.sh REPO --threads FILE --out DIR         build the tasks
#   pipeline.sh REPO --threads FILE --reviewer CMD    replay them, into ./replay
#   pipeline.sh                                       demonstrate the replay and the bot
set -euo pipefail

# A checkout builds the commands, a release archive has them beside this script, or else they are on the PATH.
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
if [[ -d $here/cmd/dokimi-mine ]] && command -v go >/dev/null; then
	(cd "$here" && go build -buildvcs=false -o bin/ ./cmd/...)
fi
PATH=$here/bin:$here:$PATH

# pipe THREADS OUT [REVIEWER]
pipe() {
	local threads=$1 out=$2 reviewer=${3-} decisions=() verdicts path
	[[ -z $reviewer ]] || mkdir -p "$out/overrides"
	for path in "$out"/overrides{,*.ndjson}; do
		[[ ! -e $path ]] || decisions+=(--overrides "$path")
	done
	set -- ${decisions[@]+"${decisions[@]}"} # what people have corrected in the pages

	verdicts=$(dokimi-mine "$threads" | dokimi-anchor | dokimi-addressed "$@")
	if [[ -z $reviewer ]]; then
		dokimi-emit --out "$out" "$@" <<<"$verdicts" | dokimi-check
		return
	fi
	tee "$out/verdicts.ndjson" <<<"$verdicts" | dokimi-report --save "$out" "$@" >/dev/null # audit.html
	dokimi-emit --out "$out" "$@" "$out/verdicts.ndjson" | dokimi-check | tee "$out/checks.ndjson" |
		dokimi-run --reviewer "$reviewer" --only-addressed --out "$out/runs" | tee "$out/answers.ndjson" |
		dokimi-grade "$@" | tee "$out/grades.ndjson" |
		dokimi-report --save "$out" "$@" "$out/verdicts.ndjson" -
}

demonstrate() {
	local demo=$here/testdata/demo folder
	[[ -d $demo ]] || { echo "pipeline.sh: the demonstration needs a checkout or a release archive" >&2 && exit 2; }
	folder=$(mktemp -d "${TMPDIR:-/tmp}/dokimi-demo.XXXXXX")
	echo "A demonstration, on made-up repositories with a toy reviewer. Its files are in $folder." >&2
	"$demo/make-repo.sh" "$folder/repo"
	dokimi-replay "$folder/repo" --threads "$demo/threads.json" --out "$folder/replay" \
		--reviewer "bash $(printf %q "$demo/reviewer.sh")" --reviewer-name toy
	echo
	"$demo/bot.sh" "$folder/bot"
}

if (($# == 0)); then
	demonstrate
elif [[ $# == 5 && $2 == --threads && $4 == --out ]]; then
	DOKIMI_REPO=$1 pipe "$3" "$5"
elif [[ $# == 5 && $2 == --threads && $4 == --reviewer ]]; then
	DOKIMI_REPO=$1 pipe "$3" replay "$5"
else
	exec dokimi-replay "$@"
fi
