name: dokimi
description: Runs a linter or a reviewer, posts its new findings on the pull request, and resolves the fixed ones.

inputs:
  run:
    description: The command line of the tool. With neither this nor findings, the action only puts the commands on the PATH.
  findings:
    description: Files of findings, one a line, from a tool that an earlier step has run.
  name:
    description: The tool's name, which signs its comments and keeps them apart from those of other tools.
  exhaustive:
    description: true if the findings are all that the tool sees, as with a linter. Needs a name.
    default: "false"
  format:
    description: The name of the tool's format, or a jq file that reads it, where it cannot be told from the output.
  errorformat:
    description: Patterns of Vim's errorformat, one a line, for a tool whose output is in no known format.
  only:
    description: Count only the findings that the base does not have (new, which needs run), or those on added lines (added), in the diff (diff), or in changed files (files).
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
    description: More options of dokimi-bot, one a line, such as --max-comments=20.
  working-directory:
    description: The folder in which the tool runs, and against which the paths of findings are read.
    default: .
  account:
    description: The account that the token posts as, if the token cannot tell.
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
        JOB: ${{ (inputs.run != '' || inputs.findings != '') && 'bot' || 'replay' }}
        TOOL: ${{ inputs.name }} ${{ inputs.run }} ${{ inputs.working-directory }} ${{ github.job }}
        ACTION_REF: ${{ github.action_ref }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
      run: '"$GITHUB_ACTION_PATH/action/install.sh" find'
    - id: cache
      if: steps.find.outputs.ready != 'true'
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.find.outputs.path }}
        key: ${{ steps.find.outputs.key }}
    - name: Build dokimi
      if: steps.find.outputs.ready != 'true' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      env:
        JOB: ${{ steps.find.outputs.job }}
      run: '"$GITHUB_ACTION_PATH/action/install.sh" build'
    # Each cache is saved by a step of its own, since a job that fails its gate saves nothing at its end.
    - if: steps.find.outputs.ready != 'true' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.find.outputs.path }}
        key: ${{ steps.find.outputs.key }}
    - name: Put dokimi on the PATH
      shell: bash
      env:
        JOB: ${{ steps.find.outputs.job }}
      run: '"$GITHUB_ACTION_PATH/action/install.sh" add'
    - name: Restore the tool's findings on the base
      id: base
      if: inputs.only == 'new' && github.event.pull_request.base.sha != ''
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.find.outputs.base-path }}
        key: ${{ steps.find.outputs.tool-key }}-base-${{ github.event.pull_request.base.sha }}
    - name: Restore the judge's answers
      id: answers
      if: inputs.judge-cmd != '' && github.event.pull_request.number
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ~/.cache/dokimi/judge
        key: ${{ steps.find.outputs.tool-key }}-judge-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: ${{ steps.find.outputs.tool-key }}-judge-
    - name: Post what is new
      id: review
      if: steps.find.outputs.job == 'bot'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        GH_TOKEN: ${{ inputs.token }}
        GH_ENTERPRISE_TOKEN: ${{ inputs.token }}
        GITEA_TOKEN: ${{ inputs.token }}
        DOKIMI_BASE_CACHE: ${{ steps.find.outputs.base-path }}
        DOKIMI_RUN: ${{ inputs.run }}
        DOKIMI_JUDGE: ${{ inputs.judge-cmd }}
        DOKIMI_FINDINGS: ${{ inputs.findings }}
        DOKIMI_PATTERNS: ${{ inputs.errorformat }}
        DOKIMI_OPTIONS: |
          --name=${{ inputs.name }}
          --exhaustive=${{ inputs.exhaustive }}
          --format=${{ inputs.format }}
          --only=${{ inputs.only }}
          --min-severity=${{ inputs.min-severity }}
          --fail-on=${{ inputs.fail-on }}
          --mode=${{ inputs.mode }}
          --from=${{ inputs.account }}
        DOKIMI_MORE_OPTIONS: ${{ inputs.options }}
      run: |
        options=(--max-resolves=100 ${DOKIMI_RUN:+"--run=$DOKIMI_RUN"} ${DOKIMI_JUDGE:+"--judge-cmd=$DOKIMI_JUDGE"})
        add() { while IFS= read -r line; do [[ -z $line ]] || options+=("$1$line"); done <<<"$2"; }
        add '' "$(grep -v '^[^=]*=$' <<<"$DOKIMI_OPTIONS")"
        add --findings= "$DOKIMI_FINDINGS"
        add --errorformat= "$DOKIMI_PATTERNS"
        add '' "$DOKIMI_MORE_OPTIONS"
        trap '[[ ! -d $DOKIMI_BASE_CACHE ]] || echo has-base=true >>"$GITHUB_OUTPUT"
          [[ ! -d ~/.cache/dokimi/judge ]] || echo has-answers=true >>"$GITHUB_OUTPUT"' EXIT
        dokimi-bot "${options[@]}"
    - name: Save the tool's findings on the base
      if: ${{ !cancelled() && steps.base.outcome == 'success' && steps.base.outputs.cache-hit != 'true' && steps.review.outputs.has-base }}
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.find.outputs.base-path }}
        key: ${{ steps.base.outputs.cache-primary-key }}
    - name: Save the judge's answers
      if: ${{ !cancelled() && steps.answers.outcome == 'success' && steps.review.outputs.has-answers }}
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ~/.cache/dokimi/judge
        key: ${{ steps.answers.outputs.cache-primary-key }}
