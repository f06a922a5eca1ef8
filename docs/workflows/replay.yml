# Does the guidance of a pull request catch more of the last 25 reviews than none?
name: review replay
on:
  pull_request:
    paths: ["**/AGENTS.md", "**/CLAUDE.md", ".agent-eval/overrides/**"]
permissions:
  contents: read
  pull-requests: read
defaults:
  run:
    shell: bash # which sets pipefail

jobs:
  replay:
    # Forks and Dependabot get no secret, and their guidance should not steer a reviewer that has one.
    if: github.event.pull_request.head.repo.full_name == github.repository && github.actor != 'dependabot[bot]'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
      - uses: OWNER/dokimi@main # the repository that holds dokimi
      # Keeps the paid answers for this pull request's next push. Another pull request cannot read them.
      - uses: actions/cache/restore@v5
        with:
          path: |
            ${{ runner.temp }}/replay/runs
            ~/.cache/dokimi/judge
          key: dokimi-replay-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: dokimi-replay-
      - name: Record pages until 25 pull requests have review threads
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          threads=$RUNNER_TEMP/threads.json cursor=''
          for _ in {1..40}; do
            page=$(gh api graphql -F owner='{owner}' -F name='{repo}' -f query="$(dokimi-mine --print-query)" ${cursor:+-f "endCursor=$cursor"})
            echo "$page" >>"$threads"
            cursor=$(jq -r '.data.repository.pullRequests.pageInfo | select(.hasNextPage) | .endCursor' <<<"$page")
            found=$(dokimi-mine --quiet --last 25 --where '.type == "pr"' "$threads" | wc -l)
            [[ -n $cursor && $found -lt 25 ]] || break
          done
      - name: Replay
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
        run: |
          npm install --global @anthropic-ai/claude-code
          # Commit the files that the pages save into this folder, and the next run applies them.
          mkdir -p .agent-eval/overrides
          pipeline.sh . --threads "$RUNNER_TEMP/threads.json" --last 25 --fetch --per revision \
            --arm guidance:none,guidance:rev:HEAD --overrides .agent-eval/overrides --max-cost 50 --retry-failed \
            --reviewer 'claude -p --output-format json --permission-mode dontAsk --tools Bash,Read,Grep,Glob --allowedTools "Bash(git show:*)"' \
            --judge-cmd 'claude -p --bare --tools ""' \
            --out "$RUNNER_TEMP/replay" --format markdown >>"$GITHUB_STEP_SUMMARY"
      # Also after a failure, since those answers were paid for too.
      - uses: actions/cache/save@v5
        if: ${{ always() }}
        with:
          path: |
            ${{ runner.temp }}/replay/runs
            ~/.cache/dokimi/judge
          key: dokimi-replay-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: replay-pages
          path: ${{ runner.temp }}/replay/*.html
