# Posts a linter's findings on the added lines, each once, and resolves those that it stops reporting.
# For a fork, for Dependabot and in a merge queue, the findings are annotations.
name: lint
on: [pull_request, merge_group]
permissions:
  contents: write # GitHub asks for this to resolve a thread
  pull-requests: write
concurrency:
  group: ${{ github.workflow }}-${{ github.event.pull_request.number || github.ref }}
  cancel-in-progress: true

jobs:
  lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
      # Only ruff's JSON says which fixes are safe to offer as suggestions.
      - run: pipx run ruff check --no-fix --exit-zero --output-format json >"$RUNNER_TEMP/ruff.json"
      - uses: OWNER/dokimi@main # the repository that holds dokimi
        with:
          findings: ${{ runner.temp }}/ruff.json
          name: ruff
          exhaustive: true
          only: added
          fail-on: major
