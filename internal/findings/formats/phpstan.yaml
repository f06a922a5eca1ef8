level: error
stops:
  - {rule: '^phpstan\.parse$', spoils: run}
  - {message: '^(?:Syntax error|Internal error)', spoils: run}
text:
  command: phpstan analyse
  marks: ['  Line  ', '[OK] No errors', '.php:']
  order: 1
  lines:
    - finding: '(?: +Line +(?P<file>\S+).*\n[ -]+\n)? +:?{line}   *(?P<message>\S.*(?:\n {5,}[^\s🪪💡✏].*)*)(?:\n +🪪 +(?P<rule>\S+))?(?:\n {5,}.*)*'
    - finding: '(?P<file>{path}\.php):{line}:(?P<message>[A-Za-z].*?)(?: \[identifier=(?P<rule>\S+)\])?'
    - chatter: ' \[ERROR\] Found (?P<count>\d+) errors?'
    - trouble: '.*Result is incomplete .*'
    - clean: ' \[OK\] No errors'
json:
  command: phpstan analyse --error-format json
  tells: [totals files errors]
  jq: |
    (.errors[] | {partial: .}),
    (.files | to_entries[] | (.key | split(" (in context of")[0]) as $file | .value.messages[]
      | {file: $file, line, rule: .identifier, message})
