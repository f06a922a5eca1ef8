name: dokimi
description: Installs the dokimi commands. Given findings, it posts the new ones on the pull request and resolves the fixed ones.

inputs:
  findings:
    description: Files of findings, one a line. Without any, the action only puts the commands on the PATH.
  name:
    description: The tool's name, which signs its comments and keeps them apart from those of other tools.
  exhaustive:
    description: true if the findings are all that the tool sees, as with a linter. Needs a name.
    default: "false"
  errorformat:
    description: Patterns of Vim's errorformat, one a line, for a tool whose output is in no known format.
  only:
    description: Count only the findings on added lines (added), in the diff (diff), or in changed files (files).
  min-severity:
    description: Count only the findings of this severity or worse (nit, minor, major or blocker).
  fail-on:
    description: Fail the step, after posting, if a finding of this severity or worse stands, or the tool's run is not whole.
  mode:
    description: comments, annotations, or auto for comments wherever the token can write.
    default: auto
  judge-cmd:
    description: A command that decides which findings are repeats, and which comments are fixed.
  options:
    description: More options of dokimi-dedup, one a line, such as --max-comments=20.
  working-directory:
    description: The folder of the checkout, against which the paths of findings are read.
    default: .
  account:
    description: The account that the token posts as.
    default: github-actions[bot]
  token:
    description: A token that may write to the pull request.
    default: ${{ github.token }}

outputs:
  posted:
    description: The number of new comments.
    value: ${{ steps.review.outputs.posted }}
  resolved:
    description: The number of threads resolved.
    value: ${{ steps.review.outputs.resolved }}
  reopened:
    description: The number of threads reopened.
    value: ${{ steps.review.outputs.reopened }}
  left-open:
    description: The number of earlier comments that stay open.
    value: ${{ steps.review.outputs.left-open }}
  dropped:
    description: The number of findings dropped as repeats.
    value: ${{ steps.review.outputs.dropped }}
  standing:
    description: The number of findings that a gate counts, of any severity.
    value: ${{ steps.review.outputs.standing }}
  run:
    description: whole, partial or empty, as the tool's run was.
    value: ${{ steps.review.outputs.run }}

runs:
  using: composite
  steps:
    - name: Look for a release
      id: find
      shell: bash
      env:
        FINDINGS: ${{ inputs.findings }}
        ACTION_REF: ${{ github.action_ref }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
      run: '"$GITHUB_ACTION_PATH/action/install.sh" find'
    - id: cache
      if: steps.find.outputs.ready != 'true'
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.find.outputs.path }}
        key: ${{ steps.find.outputs.key }}
    - name: Build dokimi
      if: steps.find.outputs.ready != 'true' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      env:
        FINDINGS: ${{ inputs.findings }}
      run: '"$GITHUB_ACTION_PATH/action/install.sh" build'
    # Saved now, since a job that fails its gate saves nothing at its end.
    - if: steps.find.outputs.ready != 'true' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.find.outputs.path }}
        key: ${{ steps.find.outputs.key }}
    - name: Put dokimi on the PATH
      shell: bash
      env:
        FINDINGS: ${{ inputs.findings }}
        KEY: ${{ steps.find.outputs.key }}
      run: '"$GITHUB_ACTION_PATH/action/install.sh" add'
    - name: Post what is new
      id: review
      if: inputs.findings != ''
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        GH_TOKEN: ${{ inputs.token }}
        GH_ENTERPRISE_TOKEN: ${{ inputs.token }}
        NUMBER: ${{ github.event.pull_request.number }}
        QUEUE_REF: ${{ github.event.merge_group.head_ref }}
        HEAD: ${{ github.event.pull_request.head.sha }}
        HEAD_REPOSITORY: ${{ github.event.pull_request.head.repo.full_name }}
        BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        BEFORE: ${{ github.event.before }}
        FINDINGS: ${{ inputs.findings }}
        NAME: ${{ inputs.name }}
        EXHAUSTIVE: ${{ inputs.exhaustive }}
        ERRORFORMAT: ${{ inputs.errorformat }}
        ONLY: ${{ inputs.only }}
        MIN_SEVERITY: ${{ inputs.min-severity }}
        FAIL_ON: ${{ inputs.fail-on }}
        MODE: ${{ inputs.mode }}
        JUDGE_CMD: ${{ inputs.judge-cmd }}
        MORE_OPTIONS: ${{ inputs.options }}
        ACCOUNT: ${{ inputs.account }}
      run: '"$GITHUB_ACTION_PATH/action/review.sh"'
