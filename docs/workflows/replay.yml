# Does the guidance of a pull request catch more of the past review than none?
name: review replay
on:
  pull_request:
    paths: ["**/AGENTS.md", "**/CLAUDE.md"]
permissions:
  contents: read
  pull-requests: read
defaults:
  run:
    shell: bash # which sets pipefail

jobs:
  replay:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - name: Install dokimi and the reviewer
        env:
          ARCHIVE: ${{ vars.DOKIMI_ARCHIVE_URL }}
        run: |
          mkdir "$RUNNER_TEMP/dokimi"
          curl --fail --silent --location "$ARCHIVE" | tar -xz --strip-components=1 -C "$RUNNER_TEMP/dokimi"
          echo "$RUNNER_TEMP/dokimi" >>"$GITHUB_PATH"
          npm install --global @anthropic-ai/claude-code
      - name: Build the tasks
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh api graphql --paginate -F owner='{owner}' -F name='{repo}' -f query="$(dokimi-mine --print-query)" >threads.json
          pipeline.sh . --threads threads.json --out tasks --fetch | tail -n 30 >latest.ndjson
      - uses: actions/cache@v4 # an answer is paid for once
        with:
          path: runs
          key: dokimi-runs-${{ github.run_id }}
          restore-keys: dokimi-runs-
      - name: Run both arms
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
        run: |
          dokimi-run --arm guidance:none,guidance:rev:HEAD --out runs latest.ndjson \
            --reviewer 'claude -p --allowedTools "Bash(git show:*)" "Bash(git diff:*)" Read' |
            dokimi-grade | dokimi-report --format markdown >>"$GITHUB_STEP_SUMMARY"
