# A job for .gitlab-ci.yml. Does the guidance of a merge request catch more of the last 25 reviews than none?
# It needs the variables GITLAB_TOKEN and ANTHROPIC_API_KEY.
replay:
  image: golang:1.26
  rules:
    # A fork's guidance should not steer a reviewer that has a secret.
    - if: $CI_PIPELINE_SOURCE == "merge_request_event" && $CI_MERGE_REQUEST_SOURCE_PROJECT_ID == $CI_MERGE_REQUEST_PROJECT_ID
      changes: ["**/AGENTS.md", "**/CLAUDE.md", ".agent-eval/overrides/**/*"]
  variables:
    GIT_DEPTH: "0"
    DOKIMI_JUDGE_CACHE: $CI_PROJECT_DIR/.replay-cache/judge
    DOKIMI_RECORD_CACHE: $CI_PROJECT_DIR/.replay-cache/record
    REVIEWER: >-
      claude -p --output-format json --strict-mcp-config --settings '{"disableAllHooks":true}'
      --permission-mode dontAsk --tools Bash,Read,Grep,Glob
  cache:
    key: replay-$CI_MERGE_REQUEST_IID
    paths: [.replay/runs, .replay-cache]
    when: always # also after a failure, since those answers were paid for too
  before_script:
    - git clone --depth 1 https://example.org/OWNER/dokimi.git /tmp/dokimi # the repository that holds dokimi
    - go install -C /tmp/dokimi ./cmd/...
    - apt-get update && apt-get install --yes npm
    - npm install --global @anthropic-ai/claude-code
  script:
    - mkdir -p .agent-eval/overrides # commit the files that the pages save here, and the next run applies them
    - >-
      dokimi-replay . --last 25 --fetch --per revision
      --arm guidance:none,guidance:rev:HEAD --overrides .agent-eval/overrides --max-cost 50 --retry-failed
      --reviewer "$REVIEWER" --judge-cmd 'claude -p --output-format json --bare --tools ""'
      --fail-under-same-point 0.2 --out .replay
  artifacts:
    when: always
    paths: [.replay/*.html]
