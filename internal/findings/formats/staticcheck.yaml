level: error
levels: {ignored: nit}
stops:
  - {rule: '^(?:compile|config)$', spoils: run}
text:
  command: staticcheck ./...
  real: true
  marks: [' (S', ' (U1', ' (QF', '(compile)']
  order: -1
  lines:
    - finding: '(?P<file>{path}\.go):{line}:\d+: {message} \((?P<rule>(?:S|SA|ST|QF|U)\d{4}|compile)\)(?P<note>(?:\n\t.*)*)'
    - trouble: '-: .*'
json:
  command: staticcheck -f json ./...
  real: true
  tells: [code severity location end message]
  jq: 'select(.severity != "ignored") | {file: .location.file, line: .location.line, severity, rule: .code, message}'
