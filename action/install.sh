#!/usr/bin/env bash
# Gets the commands for the action, in one of three steps: install.sh find | build | add.
# JOB is bot, which needs only some of them, or replay.
set -euo pipefail

source=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

sha256() {
	if command -v sha256sum >/dev/null; then sha256sum "$@"; else shasum -a 256 "$@"; fi
}

digest() {
	sha256 | cut -c1-32
}

# download gets the release archive of the action's ref. It fails if there is none, and exits if it is damaged.
download() {
	[[ ${ACTION_REF-} =~ ^v[0-9]+\.[0-9]+\.[0-9]+ ]] || return 1
	local os arch archive release=$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download/$ACTION_REF
	case ${RUNNER_OS-} in Linux) os=linux ;; macOS) os=darwin ;; *) return 1 ;; esac
	case ${RUNNER_ARCH-} in X64) arch=amd64 ;; ARM64) arch=arm64 ;; *) return 1 ;; esac
	archive=dokimi_${ACTION_REF#v}_${os}_$arch.tar.gz
	cd "$(mktemp -d "$RUNNER_TEMP/dokimi-download.XXXXXX")" || return 1
	curl --fail --silent --location --retry 2 --max-time 60 --output "$archive" "$release/$archive" || return 1
	curl --fail --silent --location --retry 2 --max-time 60 --output sums "$release/dokimi_${ACTION_REF#v}_checksums.txt" || return 1
	if ! grep --quiet --fixed-strings --line-regexp "$(sha256 "$archive")" sums; then
		echo "::error::$archive does not have the checksum that its release gives"
		exit 1
	fi
	mkdir -p "$bin" && tar -xzf "$archive" --strip-components 1 -C "$bin"
}

# sources prints all that goes into a build.
sources() {
	cd "$source"
	find go.mod go.sum action cmd internal -type f ! -name '*_test.go' -print0 | LC_ALL=C sort -z | xargs -0 cat
}

find_commands() {
	local ready=false tool_key
	if [[ -e $bin/.ready ]] || download; then
		ready=true
	fi
	tool_key=dokimi-tool-${RUNNER_OS-}-$(digest <<<"${TOOL-}")
	printf '%s\n' "job=$JOB" "ready=$ready" "path=$bin" "key=$key" \
		"base-path=$caches/$tool_key" "tool-key=$tool_key" >>"$GITHUB_OUTPUT"
}

# build uses whatever Go the runner has, which fetches a newer one for itself if it must. The job's PATH stays as it is.
build() {
	local go packages=(./cmd/...)
	go=$(command -v go || find "${RUNNER_TOOL_CACHE:-$RUNNER_TEMP}/go" -path '*/bin/go' 2>/dev/null | sort -V | tail -n 1) || true
	if [[ -z $go ]]; then
		echo "::error::dokimi has no release archive for this ref and runner, and finds no Go to build with; use a release's tag, or install Go first"
		exit 1
	fi
	[[ $JOB == replay ]] || packages=(./cmd/dokimi-{bot,record,mine,anchor,addressed,dedup,post})
	# A first build takes longer than the bot's run, so it leaves out what the bot can do without.
	local flags=(-buildvcs=false -ldflags '-s -w')
	[[ $JOB == replay ]] || flags+=(-gcflags 'all=-dwarf=false -l' -tags 'urfave_cli_no_docs,nethttpomithttp2')
	env -u GOOS -u GOARCH -u GOFLAGS -u GOEXPERIMENT CGO_ENABLED=0 GOWORK=off GOTOOLCHAIN=auto GOGC=800 \
		"$go" -C "$source" build "${flags[@]}" -o "$bin/" "${packages[@]}"
}

add() {
	cp "$source/bot.sh" "$source/pipeline.sh" "$bin/"
	touch "$bin/.ready"
	echo "$bin" >>"$GITHUB_PATH"
}

# A cache is found only under the path that it was saved from, and some runners change RUNNER_TEMP.
caches=$HOME/.cache/dokimi/action
key=dokimi-$JOB-${RUNNER_OS-}-${RUNNER_ARCH-}-$(sources | digest)
bin=$caches/$key

case ${1-} in
find) find_commands ;;
build) build ;;
add) add ;;
*) echo "usage: install.sh find | build | add" >&2 && exit 2 ;;
esac
