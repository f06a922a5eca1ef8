# Does the guidance of a pull request catch more of the last 25 reviews than none?
name: review replay
on:
  pull_request:
    paths: ["**/AGENTS.md", "**/CLAUDE.md", ".agent-eval/overrides.ndjson"]
permissions:
  contents: read
  pull-requests: read
defaults:
  run:
    shell: bash # which sets pipefail

jobs:
  replay:
    # A fork's pull request gets no secret, and its guidance should not steer a reviewer that has one.
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
      - uses: OWNER/dokimi@main # the repository that holds dokimi
      - uses: actions/cache@v4 # an answer is paid for once
        with:
          path: |
            ${{ runner.temp }}/replay/runs
            ~/.cache/dokimi/judge
          key: dokimi-replay-${{ github.run_id }}
          restore-keys: dokimi-replay-
      - name: Record the last half year
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          query=$(dokimi-mine --print-query --since "$(date -d '6 months ago' +%F)")
          gh api graphql --paginate -F query="$query" >"$RUNNER_TEMP/threads.json"
      - name: Replay
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
        run: |
          npm install --global @anthropic-ai/claude-code
          # The pages save this file. Commit it, and the next run applies it.
          mkdir -p .agent-eval && touch .agent-eval/overrides.ndjson
          pipeline.sh . --threads "$RUNNER_TEMP/threads.json" --last 25 --fetch --per revision \
            --arm guidance:none,guidance:rev:HEAD --overrides .agent-eval/overrides.ndjson \
            --reviewer 'claude -p --allowedTools "Bash(git show:*)" "Bash(git diff:*)" Read' --judge-cmd 'claude -p' \
            --out "$RUNNER_TEMP/replay" --format markdown >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: replay-pages
          path: ${{ runner.temp }}/replay/*.html
