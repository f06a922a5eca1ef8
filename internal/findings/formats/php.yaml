runs: [php -l]
level: error
stops:
  - {level: major, spoils: run}
text:
  command: php -l FILE
  real: true
  marks: [' on line ', 'No syntax errors']
  lines:
    - finding: '(?:PHP )?(?:Parse error|Fatal error): +{message} in (?P<file>.+) on line {line}'
    - clean: 'No syntax errors detected in .*'
