level: warning
fatal: [2]
text:
  command: prettier --check .
  real: true
  marks: [Prettier]
  lines:
    - {finding: '\[warn\] (?P<file>{path}\.\w+)', message: File would be reformatted}
    - trouble: '\[error\] .*'
    - clean: 'All matched files use Prettier code style!'
