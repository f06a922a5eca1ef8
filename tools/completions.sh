#!/usr/bin/env bash
# Writes the shell completions of a release archive into completions/.
set -euo pipefail
cd "$(dirname "$0")/.."

mkdir -p completions/{bash,zsh,fish}
go build -o bin/ ./cmd/...
for source in cmd/*; do
	name=${source#cmd/}
	"bin/$name" --completion bash >"completions/bash/$name"
	"bin/$name" --completion zsh >"completions/zsh/_$name"
	"bin/$name" --completion fish >"completions/fish/$name.fish"
done
