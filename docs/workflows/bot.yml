# Posts a linter's findings on the added lines, each once, and resolves those that it stops reporting.
# On a fork's pull request nothing can be posted, and the comments go to the job's log.
name: lint
on: pull_request
permissions:
  contents: write # GitHub asks for this to resolve a thread
  pull-requests: write
concurrency:
  group: ${{ github.workflow }}-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
      - run: pipx run ruff check --exit-zero --output-format sarif >"$RUNNER_TEMP/ruff.sarif"
      - uses: OWNER/dokimi@main # the repository that holds dokimi
        with:
          findings: ${{ runner.temp }}/ruff.sarif
          name: ruff
          exhaustive: true
          only: added
