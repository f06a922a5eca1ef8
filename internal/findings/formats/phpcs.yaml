finds: '^[23]$'
fatal: [16, 64]
stops:
  - {rule: '^Internal\.', spoils: file}
text:
  command: phpcs -s .
  real: true
  marks: [' AFFECTING ', ': error - ', ': warning - ']
  lines:
    # It shortens a long path from the front.
    - finding: '(?:FILE: (?:\.\.\.[^/\n]*/)?(?P<file>.+)\n-+\nFOUND .*\n-+\n)? *{line} \| (?P<level>ERROR|WARNING) *\| (?:\[.\] )?(?P<message>.+?(?:\n +\| +\|.*?)*?)[\s|]+\((?P<rule>\w+(?:\.\w+){1,3})\)'
    - finding: '(?:FILE: (?:\.\.\.[^/\n]*/)?(?P<file>.+)\n-+\nFOUND .*\n-+\n)? *{line} \| (?P<level>ERROR|WARNING) *\| (?:\[.\] )?(?P<message>.+(?:\n +\| +\|.*)*)'
    - finding: '(?P<file>{path}\.php):{line}:\d+: {level} - {message}(?: \((?P<rule>\w+(?:\.\w+)+)\))?'
json:
  command: phpcs --report=json .
  real: true
  tells: [totals files !errors]
  jq: |
    .files | to_entries[] | .key as $file | .value.messages[] | {file: $file, line, severity: .type, rule: .source, message}
