text:
  command: gosec ./...
  real: true
  marks: ['(Confidence: ', 'Nosec', 'Golang errors']
  lines:
    - finding: '\[{file}:{line}(?:-(?P<end>\d+))?\] - (?P<rule>G\d+)(?: \(CWE[\w-]*\))?: {message} \(Confidence: \w+, Severity: (?P<level>\w+)\){indented}'
    - finding: '{file}:{line}:\d+: \[CWE-\d+\] {message} \(Rule:(?P<rule>G\d+), Severity:(?P<level>\w+), Confidence:\w+\)'
    - trouble: 'Golang errors in file: .*'
    - clean: ' +Issues ?: 0'
    - chatter: ' +Issues ?: (?P<count>\d+)'
json:
  command: gosec -fmt json ./...
  real: true
  tells: [Issues Stats]
  jq: |
    (.["Golang errors"] // {} | to_entries[] | {partial: "\(.key): \(.value[0].error)"}),
    (.Issues[]? | select(.nosec != true and (.suppressions | length) == 0) | {file, line, severity, rule: .rule_id, message: .details})
