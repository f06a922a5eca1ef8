runs: [pyright, basedpyright]
line_breaks: "\r"
fatal: [2, 3, 4]
stops:
  - {rule: '^$', level: major, spoils: file}
text:
  command: pyright
  real: true
  marks: [' - error: ', ' - warning: ', ' - information: ', ' informations', ' notes']
  lines:
    - finding: '  {file}:{line}:\d+ - {level}: {message}(?P<note>(?:\n    .*?)*?) \((?P<rule>report\w+)\)'
    - finding: '  {file}:{line}:\d+ - {level}: {message}(?P<note>(?:\n    .*)*)'
    - clean: '0 errors, 0 warnings, 0 (?:informations|notes)'
    - chatter: '(?P<count>\d+) errors?, (?P<count>\d+) warnings?, (?P<count>\d+) (?:information|note)s?'
json:
  command: pyright --outputjson
  real: true
  tells: [generalDiagnostics]
  jq: |
    .generalDiagnostics[] | (.message | split("\n") | map(sub("^[\\s\u00a0]+"; ""))) as $lines
    | {file, line: ((.range.start.line // -1) + 1), severity, rule, message: $lines[0], note: ($lines[1:] | join("\n"))}
