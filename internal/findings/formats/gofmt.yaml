runs: [gofmt, gofumpt, goimports]
level: warning
fatal: [2]
text:
  command: gofmt -l .
  real: true
  lines:
    - {finding: '(?P<file>[^\s:]+\.go)', message: File would be reformatted}
