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
    runs-on: ubuntu-latest
    steps:
      - run: npm install --global @anthropic-ai/claude-code
      - uses: actions/checkout@d23441a48e516b6c34aea4fa41551a30e30af803 # v6.1.0
        with:
          persist-credentials: false # so that the model finds no token in the checkout
      - uses: OWNER/dokimi@main # the repository that holds dokimi
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
        with:
          # The checkout is a merge, so HEAD^ is the base. With these options the model loads none of the
          # pull request's settings, hooks or MCP servers, and can do nothing but read the checkout.
          run: |
            change=$(git diff HEAD^ HEAD) && printf '%s\n' "$change" | claude -p 'Review this change, by the
              rules in AGENTS.md if there is one. Report what you would ask the author to change. End with one
              fenced json block: an array, which may be empty, of objects with "file", "line", "severity"
              (blocker, major, minor or nit) and "message".' \
              --output-format json --safe-mode --restricted --permission-mode dontAsk --tools Read,Grep,Glob
          name: claude
          min-severity: minor
          judge-cmd: claude -p --bare --tools ""
