# Posts each finding of a linter that the base does not have, once, and resolves those that it stops reporting.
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
      - uses: actions/checkout@d23441a48e516b6c34aea4fa41551a30e30af803 # v6.1.0
        with:
          persist-credentials: false # so that the tool finds no token in the checkout
      - uses: OWNER/dokimi@main # the repository that holds dokimi
        with:
          # Only ruff's JSON says which fixes are safe to offer as suggestions.
          run: pipx run ruff check --no-fix --output-format json
          name: ruff
          exhaustive: true
          only: new
          fail-on: major
