name: dokimi
description: Installs the dokimi commands. Given findings, it posts the new ones on the pull request and resolves the fixed ones.

inputs:
  findings:
    description: Files of findings, one a line. Without any, the action only puts the commands on the PATH.
  name:
    description: The tool's name, which keeps its comments apart from those of other tools.
  exhaustive:
    description: true if the findings are all that the tool sees, as with a linter. Needs a name.
    default: "false"
  only:
    description: Count only the findings on added lines (added), in the diff (diff), or in changed files (files).
  min-severity:
    description: Count only the findings of this severity or worse (nit, minor, major or blocker).
  fail-on:
    description: Fail the step, after posting, if a finding of this severity or worse counts.
  judge-cmd:
    description: A command that answers the doubtful questions.
  options:
    description: More options of dokimi-dedup, one a line, such as --max-comments=20.
  account:
    description: The account that the token posts as.
    default: github-actions[bot]
  token:
    description: A token that may write to the pull request.
    default: ${{ github.token }}

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v5
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false
    - name: Build dokimi
      shell: bash
      run: |
        mkdir -p "$RUNNER_TEMP/dokimi"
        cd "$GITHUB_ACTION_PATH"
        CGO_ENABLED=0 go build -buildvcs=false -o "$RUNNER_TEMP/dokimi/" ./cmd/...
        cp pipeline.sh bot.sh "$RUNNER_TEMP/dokimi/"
        echo "$RUNNER_TEMP/dokimi" >>"$GITHUB_PATH"
    - name: Post what is new
      if: inputs.findings != ''
      shell: bash
      env:
        GH_TOKEN: ${{ inputs.token }}
        GH_ENTERPRISE_TOKEN: ${{ inputs.token }}
        NUMBER: ${{ github.event.pull_request.number }}
        HEAD: ${{ github.event.pull_request.head.sha }}
        HEAD_REPOSITORY: ${{ github.event.pull_request.head.repo.full_name }}
        BEFORE: ${{ github.event.before }}
        FINDINGS: ${{ inputs.findings }}
        NAME: ${{ inputs.name }}
        EXHAUSTIVE: ${{ inputs.exhaustive }}
        ONLY: ${{ inputs.only }}
        MIN_SEVERITY: ${{ inputs.min-severity }}
        FAIL_ON: ${{ inputs.fail-on }}
        JUDGE_CMD: ${{ inputs.judge-cmd }}
        OPTIONS: ${{ inputs.options }}
        ACCOUNT: ${{ inputs.account }}
      run: |
        if [ "$(git rev-parse HEAD)" != "$HEAD" ]; then
          echo "::error::dokimi needs a pull request's head checked out: give actions/checkout its head.sha as ref, and fetch-depth: 0"
          exit 1
        fi
        set -- --pr "$NUMBER" --before "$BEFORE" --from "$ACCOUNT" --exhaustive="$EXHAUSTIVE" --max-resolves 100 \
          ${NAME:+--name "$NAME"} ${ONLY:+--only "$ONLY"} ${MIN_SEVERITY:+--min-severity "$MIN_SEVERITY"} \
          ${FAIL_ON:+--fail-on "$FAIL_ON"} ${JUDGE_CMD:+--judge-cmd "$JUDGE_CMD"}
        while IFS= read -r file; do set -- "$@" ${file:+--findings "$file"}; done <<<"$FINDINGS"
        while IFS= read -r option; do set -- "$@" ${option:+"$option"}; done <<<"$OPTIONS"
        if [ "$GITHUB_EVENT_NAME" = pull_request ] && [ "$HEAD_REPOSITORY" != "$GITHUB_REPOSITORY" ]; then
          echo "::notice::The token of a fork's pull request cannot write, so the comments are only printed in this log."
          set -- "$@" --dry-run
        fi
        bot.sh "$@"
