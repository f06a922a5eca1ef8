levels: {undefined: nit}
fatal: [2]
stops:
  - {rule: '^$', spoils: file}
text:
  command: bandit -r .
  real: true
  marks: ['Test results:']
  lines:
    # The password itself stays out of the message.
    - finding: '>> Issue: \[(?P<rule>\w+):\w+\] (?:(?P<message>Possible hardcoded password): (?s:.{0,500}?)|{message})\n +Severity: (?P<level>\w+) .*(?:\n +CWE: .*)?(?:\n +More Info: (?P<url>.+))?\n +Location: (?P<file>.+?):{line}{column}(?:\n\d+\t.*| *\n +More Info: .*)*'
    - broken: '\t{file} \((?P<message>(?:syntax error|exception) while .*|No such file.*)\)'
    - chatter: '\tTotal issues \(by severity\):\n\t\tUndefined: (?P<count>\d+)\n\t\tLow: (?P<count>\d+)\n\t\tMedium: (?P<count>\d+)\n\t\tHigh: (?P<count>\d+)'
    - clean: '\tNo issues identified\.'
json:
  command: bandit -r -f json .
  real: true
  tells: [results metrics generated_at]
  jq: |
    (.errors[] | {file: .filename, broken: .reason}),
    (.results[] | {
      file: .filename, line: .line_number, severity: .issue_severity, rule: .test_id, help_url: .more_info,
      message: (.issue_text | if startswith("Possible hardcoded password") then split(":")[0] end)
    })
