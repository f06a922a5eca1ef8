# Posts a linter's new findings on each push, and resolves the fixed ones.
name: review bot
on: pull_request
permissions:
  contents: write # GitHub asks for this to resolve a thread
  pull-requests: write
concurrency:
  group: review-bot-${{ github.event.pull_request.number }}
  cancel-in-progress: true
defaults:
  run:
    shell: bash # which sets pipefail

jobs:
  review:
    # A pull request from a fork gets a token that cannot write.
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
      - name: Install dokimi
        env:
          ARCHIVE: ${{ vars.DOKIMI_ARCHIVE_URL }}
        run: |
          mkdir "$RUNNER_TEMP/dokimi"
          curl --fail --silent --location "$ARCHIVE" | tar -xz --strip-components=1 -C "$RUNNER_TEMP/dokimi"
          echo "$RUNNER_TEMP/dokimi" >>"$GITHUB_PATH"
      - name: Review
        run: pipx run ruff check --exit-zero --output-format sarif >"$RUNNER_TEMP/findings"
      - name: Post what is new
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
          BEFORE: ${{ github.event.before }}
        run: |
          # After a force-push the clone lacks the old head. Without it, nothing is called fixed.
          if [ -n "$BEFORE" ]; then git fetch origin "$BEFORE" || true; fi
          gh api graphql --paginate -F owner='{owner}' -F name='{repo}' -F number="$NUMBER" \
            -f query="$(dokimi-mine --print-pr-query)" >"$RUNNER_TEMP/pr.json"
          dokimi-mine --from 'github-actions[bot]' "$RUNNER_TEMP/pr.json" |
            dokimi-anchor --fetch |
            dokimi-addressed --push "$BEFORE..HEAD" |
            dokimi-dedup --findings "$RUNNER_TEMP/findings" |
            dokimi-post
