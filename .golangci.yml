version: "2"
linters:
  enable:
    - bodyclose
    - errorlint
    - gocritic
    - gocognit
    - misspell
    - modernize
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    gocognit:
      min-complexity: 30
    misspell:
      ignore-rules:
        - intencional # Spanish and Portuguese
        - noteable # a field of GitLab's
  exclusions:
    presets:
      - std-error-handling
formatters:
  enable:
    - gofmt
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
