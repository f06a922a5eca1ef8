# Does the guidance of a pull request catch more of the last 25 reviews than none?
name: review replay
on:
  pull_request:
    paths: ["**/AGENTS.md", "**/CLAUDE.md"]
permissions:
  contents: read
  pull-requests: read

jobs:
  replay:
    # Forks and Dependabot get no secret, and their guidance should not steer a reviewer that has one.
    if: github.event.pull_request.head.repo.full_name == github.repository && github.actor != 'dependabot[bot]'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@d23441a48e516b6c34aea4fa41551a30e30af803 # v6.1.0
      - uses: OWNER/dokimi@main # the repository that holds dokimi; with no input it only installs
      - name: Replay
        env:
          GH_TOKEN: ${{ github.token }}
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          REVIEWER: >-
            claude -p --output-format json --strict-mcp-config --settings '{"disableAllHooks":true}'
            --permission-mode dontAsk --tools Bash,Read,Grep,Glob
        run: |
          npm install --global @anthropic-ai/claude-code
          dokimi-replay . --last 25 --arm guidance:none,guidance:rev:HEAD \
            --reviewer "$REVIEWER" --judge-cmd 'claude -p --output-format json --bare --tools ""' \
            --max-cost 50 --fail-under-same-point 0.2 --format markdown >>"$GITHUB_STEP_SUMMARY"
