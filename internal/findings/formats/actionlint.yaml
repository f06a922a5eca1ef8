level: error
fatal: [2, 3]
stops:
  - {rule: '^syntax-check$', spoils: file}
text:
  command: actionlint
  real: true
  marks: ['.yml:', '.yaml:']
  lines:
    - finding: '(?P<file>{path}\.ya?ml):{line}:\d+: {message} \[(?P<rule>[a-z-]+)\]\n +\|{gutter}'
json:
  command: actionlint -format '{{json .}}'
  real: true
  tells: [filepath kind message]
  jq: '{file: .filepath, line, rule: .kind, message}'
