# A job for .gitlab-ci.yml. It posts each finding of a linter that the base does not have, once, and resolves those that
# it stops reporting. Without the variable GITLAB_TOKEN, as in a fork, the findings go into a Code Quality report.
lint:
  image: golang:1.26
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH # GitLab shows a report only if the target branch has one
  resource_group: lint-$CI_COMMIT_REF_SLUG # one run at a time for each merge request
  interruptible: true
  before_script:
    - git clone --depth 1 https://example.org/OWNER/dokimi.git /tmp/dokimi # the repository that holds dokimi
    - go install -C /tmp/dokimi ./cmd/...
    - apt-get update && apt-get install --yes pipx
  script:
    - dokimi-bot --name ruff --run 'pipx run ruff check --no-fix --output-format json' --exhaustive --only new --fail-on major
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json
