levels: {'×': error, '✖': error, '!': warning, '⚠': warning, i: info, 'ℹ': info}
stops:
  - {rule: '^(?:parse|internalError/.*)$', spoils: file}
  - {rule: '^(?:configuration|deserialize)$', spoils: run}
text:
  command: biome lint --max-diagnostics none
  real: true
  marks: [━━━, 'No fixes applied']
  lines:
    - finding: '(?P<file>{path}\.\w+)(?::{line}:\d+)? (?P<rule>[\w/]+) .*━\n\n  (?P<level>\S) {message}{indented}'
    - chatter: 'Found (?P<count>\d+) (?:error|warning)s?\.'
    - trouble: 'Diagnostics not shown: .*|The number of diagnostics exceeds .*'
    - clean: 'Checked \d+ files? in .*'
json:
  command: biome lint --reporter json
  real: true
  tells: [summary diagnostics command]
  jq: |
    (.summary.diagnosticsNotPrinted | select(. > 0) | {partial: "\(.) findings are not shown; give --max-diagnostics none"}),
    (.diagnostics[] | {
      file: (.location.path | .file? // .), line: .location.start.line, end_line: .location.end.line,
      severity, rule: .category, message: (.description // .message)
    })
