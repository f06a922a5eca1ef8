#!/usr/bin/env bash
# Turns recorded review threads into checked replay tasks.
set -euo pipefail

usage() {
	cat <<'END'
usage: pipeline.sh REPO --threads FILE --out DIR [dokimi-anchor options]
       pipeline.sh       run the demonstration
END
}

# build_tasks REPO THREADS OUT [dokimi-anchor options]
build_tasks() {
	local repo=$1 threads=$2 out=$3
	shift 3
	dokimi-mine -- "$threads" |
		dokimi-anchor --repo "$repo" "$@" |
		dokimi-addressed --repo "$repo" |
		dokimi-emit --repo "$repo" --out "$out" |
		dokimi-check --repo "$repo"
}

demonstrate() {
	local demo=$here/testdata/demo work reviewer
	work=$(mktemp -d "${TMPDIR:-/tmp}/dokimi-demo.XXXXXX")
	echo "A demonstration, on a made-up repository with a toy reviewer. Its files are in $work." >&2
	"$demo/make-repo.sh" "$work/repo"
	build_tasks "$work/repo" "$demo/threads.json" "$work/tasks" >"$work/checks.ndjson"
	printf -v reviewer 'bash %q' "$demo/reviewer.sh"
	dokimi-run --repo "$work/repo" --arm guidance:none,guidance:raw --reviewer "$reviewer" --out "$work/runs" "$work/tasks" |
		dokimi-grade |
		dokimi-report
}

# A checkout builds the commands, a release archive has them beside this script,
# and otherwise they are on the PATH.
find_commands() {
	if [[ -d $here/cmd/dokimi-mine ]] && command -v go >/dev/null; then
		(cd "$here" && go build -buildvcs=false -o bin/ ./cmd/...)
	fi
	PATH=$here/bin:$here:$PATH
	if ! command -v dokimi-mine >/dev/null; then
		echo "pipeline.sh: the dokimi commands are not on the PATH; install Go, or use a release archive" >&2
		exit 1
	fi
}

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
if (($# == 0)); then
	find_commands
	demonstrate
	exit
fi

repo='' threads='' out='' options=()
while (($# > 0)); do
	case $1 in
	-h | --help) usage && exit ;;
	--threads=*) threads=${1#*=} ;;
	--out=*) out=${1#*=} ;;
	--threads) threads=${2-} && shift ;;
	--out) out=${2-} && shift ;;
	--per | --guidance | --eval-dir | --remote | --jobs) options+=("$1" "${2-}") && shift ;;
	-*) options+=("$1") ;;
	*)
		if [[ -n $repo ]]; then
			echo "pipeline.sh: unexpected argument: $1" >&2
			usage >&2
			exit 2
		fi
		repo=$1
		;;
	esac
	shift || break
done
if [[ -z $repo || -z $threads || -z $out ]]; then
	usage >&2
	exit 2
fi
find_commands
build_tasks "$repo" "$threads" "$out" ${options[@]+"${options[@]}"}
