#!/usr/bin/env bash
# Turns recorded review threads into checked replay tasks, and with a reviewer into a report.
set -euo pipefail

usage() {
	cat <<'END'
usage: pipeline.sh REPO --threads FILE --out DIR [options]        build the tasks
       pipeline.sh REPO --threads FILE --reviewer CMD [options]   and replay them
       pipeline.sh                                                run the demonstration

A replay prints its report. It leaves report.md, report.html and audit.html, with the
tasks and the stored answers, in --out DIR, which is ./replay by default. The decisions
that you save in those pages go into DIR/overrides.

  --dry-run         count every paid call, and make none
  --improve         draft rules from the earlier pull requests, and test them on the later;
                    needs a judge, and leaves draft.diff
  --stage NAME=CMD  run a shell command in place of a stage, with its records on standard input

The stages are mine, anchor, addressed, emit, check, draft, run, grade and report. Any other
option goes to each stage that has it: see dokimi-mine --help, and so on. To give one to a
single stage, write it as in --emit.window 3. A plain --where or --jq goes to anchor.
END
}

say() { echo "pipeline.sh: $*" >&2; }
fail() { say "$@" && exit 1; }
misuse() { say "$@" && usage >&2 && exit 2; }

# A checkout builds the commands, a release archive has them beside this script,
# and otherwise they are on the PATH.
find_commands() {
	if [[ -d $here/cmd/dokimi-mine ]] && command -v go >/dev/null; then
		(cd "$here" && go build -buildvcs=false -o bin/ ./cmd/...)
	fi
	PATH=$here/bin:$here:$PATH
	command -v dokimi-mine >/dev/null || fail "the dokimi commands are not on the PATH; install Go, or use a release archive"
}

# list_options prints "STAGE --switch" and "STAGE --option=" for each that the commands say they have.
# The audit is dokimi-report on the verdicts alone.
list_options() {
	local name
	for name in $stages; do
		"dokimi-$name" --list-options | sed -E "s/^/$name /; s/^report (--by=|--labels=)/audit \\1/"
	done
	echo 'audit --overrides='
}

read_arguments() {
	while (($# > 0)); do
		case $1 in
		-h | --help) usage && exit ;;
		--version) exec dokimi-mine --version ;;
		--dry-run | --judge-dry-run | --dry-run=true | --judge-dry-run=true) is_dry=true ;;
		--dry-run=* | --judge-dry-run=* | --probe=*) misuse "${1%%=*} takes no value" ;;
		--probe) probes=true && route "$1" ;;
		--improve) improves=true ;;
		-q) route --quiet ;;
		--*=*) read_option "${1%%=*}" "${1#*=}" ;;
		-*)
			if [[ $known == *" --${1#--*.}"$'\n'* || $known == *" $1"$'\n'* ]]; then
				route "$1"
			else
				(($# > 1)) || misuse "$1 needs a value, or is no option"
				read_option "$1" "$2"
				shift
			fi
			;;
		*) read_option --repo "$1" ;;
		esac
		shift
	done
}

# read_option NAME VALUE
read_option() {
	case $1 in
	--repo)
		[[ -z $repo ]] || misuse "unexpected argument: $2"
		repo=$2
		;;
	--threads) threads+=("$2") ;;
	--out) out=$2 ;;
	--stage)
		[[ $2 == ?*=?* && " $stages " == *" ${2%%=*} "* ]] || misuse "--stage takes NAME=CMD, with one of these names: $stages"
		printf -v "script_${2%%=*}" %s "${2#*=}"
		;;
	--save | --diff) misuse "$1 is set by this script, which writes into --out" ;;
	--where | --jq) route "--anchor.${1#--}" "$2" ;;
	*) route "$1" "$2" ;;
	esac
}

# route NAME [VALUE] notes an option for each stage that has it.
route() {
	local option=${1#--} only='' name takers=''
	if [[ $option == *.* ]]; then
		only=${option%%.*} option=${option#*.}
	fi
	for name in $stages audit; do
		if [[ ${only:-$name} == "$name" && $known =~ $'\n'"$name --$option"=?$'\n' ]]; then
			routed+=("$name" "--$option${2+=$2}")
			takers+=" $name"
		fi
	done
	[[ -n $takers ]] || misuse "unknown option: $1"
	given+=("$option" "$takers")
}

# has OPTION reports whether it was given.
has() { [[ " ${given[*]} " == *" $1  "* ]]; }

has_judge() { has judge-cmd || has judge-url; }

# script_of NAME prints the user's command for a stage. A dry run has none that could pay.
script_of() {
	local variable=script_$1
	if ! $is_dry || [[ " mine anchor emit check " == *" $1 "* ]]; then
		printf %s "${!variable-}"
	fi
}

# check_arguments refuses an option that no stage would get.
check_arguments() {
	local running='mine anchor addressed emit check' i name variable is_taken
	if has reviewer || [[ -n ${script_run-} ]]; then
		replays=true running+=' run grade report audit'
	fi
	if $improves; then
		$replays || misuse "--improve needs --reviewer"
		has_judge || [[ -n ${script_draft-} ]] || misuse "--improve needs a judge: give --judge-cmd or --judge-url"
		! has arm || misuse "--improve compares the current guidance with the draft, and takes no --arm"
		running+=' draft'
	fi
	if [[ -z $repo || ${#threads[@]}${script_mine-} == 1 ]] || { [[ -z $out ]] && ! $replays; }; then
		misuse "name the clone, --threads, and --out or --reviewer"
	fi
	for ((i = 2; i < ${#given[@]}; i += 2)); do
		is_taken=false
		for name in ${given[i + 1]}; do
			variable=script_$name
			[[ " $running " != *" $name "* || -n ${!variable-} ]] || is_taken=true
		done
		if $is_taken; then
			continue
		elif [[ " $running " == *" $name "* ]]; then
			misuse "--${given[i]} is for $name, which --stage replaces"
		fi
		[[ $name == draft ]] || misuse "--${given[i]} needs --reviewer"
		misuse "--${given[i]} needs --improve"
	done
}

# become NAME [ARGUMENT...] replaces a subshell with a stage.
become() {
	local name=$1 command=("dokimi-${1/audit/report}") script i
	shift
	script=$(script_of "$name")
	[[ -z $script ]] || exec bash -o pipefail -c "$script"
	for ((i = 0; i < ${#routed[@]}; i += 2)); do
		[[ ${routed[i]} != "$name" ]] || command+=("${routed[i + 1]}")
	done
	exec "${command[@]}" "$@"
}

# stage runs one in the background, since only then can a signal be handed on to it at once.
stage() {
	local status=0
	become "$@" <&0 &
	child=$!
	wait "$child" || status=$?
	child=''
	((status < 128)) || exit "$status"
	return "$status"
}

stop() {
	[[ -z $child ]] || { kill "$child" 2>/dev/null && wait "$child"; } || true
	exit "$1"
}

clean_up() {
	[[ -z $work ]] || rm -rf "$work"
	[[ -z $lock ]] || rm -f "$lock"
}

# open_folder takes the lock on --out, and makes a folder in which this run's outputs wait until they are whole.
open_folder() {
	local holder
	mkdir -p "$out"
	if holder=$(cat "$out/.pipeline.lock" 2>/dev/null) && [[ -n $holder ]] && ! kill -0 "$holder" 2>/dev/null; then
		rm -rf "$out/.pipeline.lock" "$out"/.pending.*
	fi
	if ! (set -o noclobber && echo $$ >"$out/.pipeline.lock") 2>/dev/null; then
		fail "another run is writing to $out; if there is none, remove $out/.pipeline.lock"
	fi
	lock=$out/.pipeline.lock
	work=$(mktemp -d "$out/.pending.XXXXXX")
	tasks=$out draft=$out/draft
}

# open_scratch lets a dry run work on copies of the tasks, and leave --out as it is.
open_scratch() {
	local task
	work=$(mktemp -d)
	tasks=$work/tasks draft=$work/draft
	mkdir "$tasks"
	for task in "$out"/*/task.json; do
		[[ ! -f $task ]] || cp -R "${task%/*}" "$tasks"
	done
}

# find_overrides puts the decisions in --out before those that the command line names.
find_overrides() {
	local named=("${routed[@]}") path
	routed=(none none)
	$is_dry || ! $replays || mkdir -p "$out/overrides"
	for path in "$out/overrides" "$out"/overrides*.ndjson; do
		[[ ! -e $path ]] || route --overrides "$path"
	done
	routed+=("${named[@]}")
}

anchor_threads() {
	if [[ -n ${script_mine-} ]]; then
		cat "${threads[@]}" /dev/null | become mine
	else
		become mine "${threads[@]}"
	fi | become anchor
}

# require_addressed FILE stops a replay that has nothing to measure.
require_addressed() {
	local addressed left_out reasons
	dokimi-report "$1" --where '.type != "estimate"' --jq '.addressed, .addressed_left_out, .left_out' >"$work/.counts"
	{ read -r addressed && read -r left_out && read -r reasons; } <"$work/.counts"
	((addressed > 0)) || fail "no comment was addressed, so there is nothing to replay; take more pull requests"
	((left_out < addressed)) || fail "none of the $addressed addressed comments is in a task, so nothing is paid for." \
		"Threads were left out for these reasons: $reasons. --fetch gets missing commits, and --per revision takes comments on later pushes."
}

build_tasks() { become emit --out "$tasks" | become check; }

# judge_threads leaves the verdicts. Before it pays a judge for a replay, it sees whether there will be one.
judge_threads() {
	anchor_threads >"$work/.anchored"
	if $replays && has_judge && ! $is_dry && [[ -z ${script_addressed-} ]]; then
		if stage addressed --judge-dry-run <"$work/.anchored" >"$work/.unpaid" 2>/dev/null; then
			require_addressed "$work/.unpaid"
		fi
	fi
	stage addressed --judge-dry-run="$is_dry" <"$work/.anchored" >"$work/verdicts.ndjson"
}

# draft_rules also sets the two arms.
draft_rules() {
	local current=guidance:rev:HEAD option
	for option in "${routed[@]}"; do
		[[ $option != --current=* ]] || current=guidance:dir:${option#*=}
	done
	has hold-out || route --hold-out 25%
	route --arm "$current,guidance:dir:$draft"
	stage draft --judge-dry-run="$is_dry" --out "$draft" --diff "$work/draft.diff" <"$work/verdicts.ndjson" >"$work/rules.ndjson"
}

# estimate hands one record from stage to stage, and each adds its calls.
estimate() {
	! $improves || cat "$work/rules.ndjson" >>"$work/checks.ndjson"
	become run --dry-run --out "$out/runs" <"$work/checks.ndjson" |
		if has_judge && ! $probes; then
			become grade --judge-dry-run | become report --judge-dry-run
		else
			cat
		fi
}

# A failed call still gets a report that says so, and then status 1.
replay() {
	stage run --out "$out/runs" <"$work/checks.ndjson" >"$work/answers.ndjson" || status=$?
	grep -Eq '"type": ?"answer"' "$work/answers.ndjson" || fail "no task was answered, so there is no new report"
	stage grade <"$work/answers.ndjson" >"$work/grades.ndjson"
	cat "$work/verdicts.ndjson" "$work/grades.ndjson" >"$work/.records"
	! $improves || cat "$work/rules.ndjson" >>"$work/.records"
	if ! stage report --save "$work" <"$work/.records" >"$work/.report"; then
		[[ -s $work/.report ]] || exit 1
		status=1
	fi
	publish
	cat "$work/.report"
}

# publish replaces the earlier outputs. No earlier report stays beside this run's records.
publish() {
	local name written=''
	stage audit --save "$work" <"$work/verdicts.ndjson" >/dev/null
	trap '' INT TERM HUP
	for name in report.md report.html audit.html draft.diff {verdicts,checks,answers,grades,rules}.ndjson; do
		if [[ -e $work/$name ]]; then
			mv -f "$work/$name" "$out/$name"
			[[ $name == *.ndjson ]] || written+=" $name"
		elif [[ $name != draft.diff && $name != rules.ndjson ]]; then
			rm -f "${out:?}/$name"
		fi
	done
	say "in $out:$written"
}

# try_options has the last stages refuse a wrong option now, and not after the reviewer is paid.
try_options() {
	local name variable refusal status
	for name in grade report; do
		variable=script_$name
		[[ -z ${!variable-} ]] || continue
		status=0
		refusal=$(become "$name" </dev/null 2>&1) || status=$?
		if ((status == 2)); then
			echo "$refusal" >&2
			exit 2
		fi
	done
}

run_stages() {
	! $replays || try_options
	judge_threads
	if ! $replays; then
		if $is_dry; then
			grep '^{"type":"estimate"' "$work/verdicts.ndjson" || say "there is no call to pay for"
		else
			build_tasks <"$work/verdicts.ndjson"
		fi
		return
	fi
	require_addressed "$work/verdicts.ndjson"
	build_tasks <"$work/verdicts.ndjson" >"$work/checks.ndjson" || status=$?
	! $improves || draft_rules
	if $is_dry; then
		estimate
	elif $probes; then
		stage run <"$work/checks.ndjson"
	elif $improves && [[ ! -s $work/draft.diff && -z ${script_draft-} ]]; then
		echo "No new rule is supported by the comments and fits --max-bytes, so there is nothing to test." >"$work/report.md"
		publish
		cat "$out/report.md"
	else
		replay
	fi
	return "$status"
}

demonstrate() {
	local demo=$here/testdata/demo folder reviewer
	[[ -d $demo ]] || misuse "the demonstration needs testdata/demo beside this script, as in a checkout or a release archive"
	folder=$(mktemp -d "${TMPDIR:-/tmp}/dokimi-demo.XXXXXX")
	echo "A demonstration, on a made-up repository with a toy reviewer. Its files are in $folder." >&2
	"$demo/make-repo.sh" "$folder/repo"
	printf -v reviewer 'bash %q' "$demo/reviewer.sh"
	read_arguments "$folder/repo" --threads "$demo/threads.json" --out "$folder/replay" --reviewer "$reviewer" --reviewer-name toy
}

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
stages='mine anchor addressed emit check draft run grade report'
repo='' out='' work='' lock='' child='' status=0 is_dry=false probes=false improves=false replays=false
# routed has pairs of a stage and an option, and given of an option and its stages. An old bash refuses an empty array.
threads=(--) routed=(none none) given=(none none)

find_commands
known=$'\n'$(list_options)$'\n'
(($# > 0)) || demonstrate
read_arguments "$@"
check_arguments
out=${out:-replay}
export DOKIMI_REPO=$repo DOKIMI_OUT=$out
trap clean_up EXIT
trap 'stop 130' INT
trap 'stop 143' TERM HUP
if $is_dry; then open_scratch; else open_folder; fi
find_overrides
run_stages
