# Its default severity is an error, which it calls critical in Code Climate and leaves out of text.
level: error
levels: {critical: major}
fatal: [3, 4, 5, 6, 7]
stops:
  - {rule: '^typecheck$', spoils: run}
caps:
  text: {option: max-same-issues, default: 3}
  rule: {option: max-issues-per-linter, default: 50}
  line: {option: uniq-by-line, default: 1}
  lift: --max-same-issues 0 --max-issues-per-linter 0 --uniq-by-line=false
  settings: [.golangci.yml, .golangci.yaml, .golangci.toml, .golangci.json]
  chosen: 'golangci-lint.* (?:--no-config|(?:-c|--config)[ =]["'']?(?P<file>[^\s"'']+))'
text:
  command: golangci-lint run
  real: true
  marks: ['.go:', '0 issues.']
  lines:
    - finding: '(?P<file>{path}\.go):{line}{column}: {message} \((?P<rule>[a-z][a-z0-9_]{2,})\){caret}?'
    - chatter: '{path}\.go:\d+: : # \S.*'
    - clean: '0 issues\.'
json:
  command: golangci-lint run --output.json.path stdout
  real: true
  tells: [Issues Report]
  jq: |
    (.Report.Error | select(. and . != "") | error),
    (.Issues[]? | {
      file: .Pos.Filename, line: .Pos.Line, end_line: .LineRange.To, rule: .FromLinter, message: .Text,
      severity: (.Severity | if . == "critical" then "blocker" end)
    })
