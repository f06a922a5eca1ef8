levels: {f: fatal}
line_breaks: "\r"
# Its status has a bit for each level. 1 is for a fatal message, and 32 for wrong usage.
finds: '^(?:[12]?[02468]|30)$'
fatal: [1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31, 32]
stops:
  - {rule: '^(?:E0001|syntax-error)$', spoils: file}
  - {rule: '^(?:E001[345]|bad-plugin-value|bad-configuration-section|unrecognized-option)$', spoils: run}
  - {level: blocker, spoils: run}
text:
  command: pylint .
  real: true
  marks: ['***** Module ', 'has been rated', ': C0', ': R0', ': R1', ': W0', ': W1', ': E0', ': E1', ': F0', '), ']
  lines:
    - finding: '{file}:{line}:\d+: (?P<rule>(?P<level>[FEWRCI])\d{4}): (?P<message>.+\([a-z-]+\))'
    # A message may go on with code, as that of duplicate-code does.
    - finding: '{file}:{line}:\d+: (?P<rule>(?P<level>R)0801|(?P<level>C)0\d{3}): {message}(?:\n.*?){1,200}?\([a-z]+(?:-[a-z]+)+\)'
    - finding: '{file}:{line}: \[(?P<rule>(?P<level>[FEWRCI])\d{4})\([a-z-]+\), [^\]]*\] {message}'
    - chatter: '\*{5,} Module .*'
    - clean: 'Your code has been rated at 10\.00/10.*'
json:
  command: pylint -f json .
  real: true
  tells: [path symbol type message, messages statistics]
  # Its range is a whole class or function, where the finding is about the first line.
  jq: '(.messages // [.])[] | {file: .path, line, severity: .type, rule: .symbol, message}'
