# Posts a model's new findings on each push. A judge finds the repeats and the fixes.
name: AI review
on: pull_request
permissions:
  contents: write # GitHub asks for this to resolve a thread
  pull-requests: write
concurrency:
  group: ${{ github.workflow }}-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  review:
    # A fork's pull request gets no secret, and neither does Dependabot's.
    if: github.event.pull_request.head.repo.full_name == github.repository && github.actor != 'dependabot[bot]'
    env:
      ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
      # Keeps the judge's answers for this pull request's next push. A run that fails saves none.
      - uses: actions/cache@v5
        with:
          path: ~/.cache/dokimi/judge
          key: dokimi-judge-${{ github.event.pull_request.number }}-${{ github.run_id }}
          restore-keys: dokimi-judge-${{ github.event.pull_request.number }}-
      # The model is handed the diff. If it had to ask for one and were refused, it might report nothing.
      - name: Review
        shell: bash
        run: |
          npm install --global @anthropic-ai/claude-code
          git diff "origin/$GITHUB_BASE_REF...HEAD" | claude -p 'Review this change. Report what you would
            ask the author to change. End with one fenced json block: an array, which may be empty, of
            objects with "file", "line", "severity" (blocker, major, minor or nit) and "message".' \
            --output-format json --permission-mode dontAsk --tools Read,Grep,Glob >"$RUNNER_TEMP/review.json"
      - uses: OWNER/dokimi@main # the repository that holds dokimi
        with:
          findings: ${{ runner.temp }}/review.json
          name: claude
          min-severity: minor
          judge-cmd: claude -p --bare --tools ""
