#!/usr/bin/env bash
# Turns recorded review threads into checked replay tasks, and with a reviewer into a report.
set -euo pipefail

usage() {
	cat <<'END'
usage: pipeline.sh REPO --threads FILE --out DIR [options]                 build the tasks
       pipeline.sh REPO --threads FILE --reviewer CMD [--arm ARMS] [options]   and replay them
       pipeline.sh                                                         run the demonstration

A replay prints its report. It leaves report.md, report.html and audit.html, with the
tasks and the stored answers, in --out DIR, which is ./replay by default.

Each option goes to the commands that know it, whose --help explains it:
  threads   --last --since --until --reviewers --bot --strict
  tasks     --per --fetch --remote --guidance --eval-dir --prompt-file --new-defaults
  verdicts  --model --propose-kinds
  run       --arm --reps --reviewer-id --timeout --retry-failed --dry-run --probe
  report    --format --kind --baseline --fail-under --fail-under-same-point
  all       --overrides --jobs --judge-*
END
}

misuse() {
	echo "pipeline.sh: $1" >&2
	usage >&2
	exit 2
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

# The arrays hold each stage's options. None is empty, which an old bash would refuse.
read_arguments() {
	while (($# > 0)); do
		case $1 in
		-h | --help) usage && exit ;;
		--strict | --strict=*) mine+=("$1") ;;
		--fetch | --fetch=* | -q | --quiet) anchor+=("$1") ;;
		--propose-kinds) addressed+=("$1") ;;
		--new-defaults) emit+=("$1") ;;
		--retry-failed) run+=("$1") ;;
		--dry-run | --probe) run+=("$1") && reports=false ;;
		--*=*) read_option "${1%%=*}" "${1#*=}" ;;
		-*)
			(($# > 1)) || misuse "$1 needs a value, or is no option"
			read_option "$1" "$2"
			shift
			;;
		*)
			[[ -z $repo ]] || misuse "unexpected argument: $1"
			repo=$1
			;;
		esac
		shift
	done
}

# read_option NAME VALUE
read_option() {
	case $1 in
	--threads) threads+=("$2") ;;
	--out) out=$2 ;;
	--reviewer) reviewer=$2 ;;
	--format) format=$2 ;;
	--last | --since | --until | --reviewers | --bot) mine+=("$@") ;;
	--per | --guidance | --eval-dir | --remote | --where | --jq) anchor+=("$@") ;;
	--model) addressed+=("$@") ;;
	--prompt-file) emit+=("$@") ;;
	--arm | --reps | --reviewer-id | --timeout) run+=("$@") && needs_reviewer=$1 ;;
	--kind | --baseline) report+=("$@") && needs_reviewer=$1 ;;
	--fail-under | --fail-under-same-point) gate+=("$@") && needs_reviewer=$1 ;;
	--jobs) anchor+=("$@") run+=("$@") ;;
	--overrides) addressed+=("$@") grade+=("$@") report+=("$@") audit+=("$@") ;;
	--judge-*) addressed+=("$@") grade+=("$@") report+=("$@") ;;
	*) misuse "unknown option: $1" ;;
	esac
}

judge_threads() {
	"${mine[@]}" "${threads[@]}" | "${anchor[@]}" --repo "$repo" | "${addressed[@]}" --repo "$repo"
}

build_tasks() {
	"${emit[@]}" --repo "$repo" --out "$out" | dokimi-check --repo "$repo"
}

# A broken task or a failed call still gets a report that says so, and then status 1.
replay() {
	local status=0 records=("$out/verdicts.ndjson" "$out/grades.ndjson")
	mkdir -p "$out"
	if $reports; then
		rm -f "$out"/report.{md,html} # so that an old one cannot pass for this run's
	fi
	judge_threads >"$out/verdicts.ndjson"
	"${audit[@]}" --format html "$out/verdicts.ndjson" >"$out/audit.html"
	build_tasks <"$out/verdicts.ndjson" >"$out/checks.ndjson" || status=$?
	run+=(--repo "$repo" --reviewer "$reviewer" --out "$out/runs" "$out/checks.ndjson")
	if ! $reports; then
		"${run[@]}"
		return "$status"
	fi
	"${run[@]}" >"$out/answers.ndjson" || status=$?
	"${grade[@]}" "$out/answers.ndjson" >"$out/grades.ndjson"
	if ! grep -q '"type":"grade"' "$out/grades.ndjson"; then
		echo "pipeline.sh: no task was answered, so there is no report" >&2
		return 1
	fi
	"${report[@]}" --format markdown "${records[@]}" >"$out/report.md"
	"${report[@]}" --quiet --format html "${records[@]}" >"$out/report.html"
	echo "pipeline.sh: report.md, report.html and audit.html are in $out" >&2
	"${report[@]}" "${gate[@]}" --format "$format" "${records[@]}"
	return "$status"
}

demonstrate() {
	local demo=$here/testdata/demo work
	[[ -d $demo ]] || misuse "the demonstration needs testdata/demo beside this script, as in a checkout or a release archive"
	work=$(mktemp -d "${TMPDIR:-/tmp}/dokimi-demo.XXXXXX")
	echo "A demonstration, on a made-up repository with a toy reviewer. Its files are in $work." >&2
	"$demo/make-repo.sh" "$work/repo"
	printf -v reviewer 'bash %q' "$demo/reviewer.sh"
	read_arguments "$work/repo" --threads "$demo/threads.json" --out "$work/replay"
}

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
repo='' out='' reviewer='' needs_reviewer='' format=text reports=true
threads=(--) mine=(dokimi-mine) anchor=(dokimi-anchor) addressed=(dokimi-addressed) emit=(dokimi-emit)
run=(dokimi-run) grade=(dokimi-grade) report=(dokimi-report) audit=(dokimi-report) gate=(--quiet)

if (($# == 0)); then
	demonstrate
fi
read_arguments "$@"
if [[ -z $repo || ${#threads[@]} == 1 || -z $out$reviewer ]]; then
	misuse "name the clone, --threads, and --out or --reviewer"
elif [[ -n $needs_reviewer && -z $reviewer ]]; then
	misuse "$needs_reviewer needs --reviewer"
fi
out=${out:-replay}
find_commands
if [[ -n $reviewer ]]; then
	replay
else
	judge_threads | build_tasks
fi
