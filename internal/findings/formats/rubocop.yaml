runs: [rubocop, standardrb]
levels: {f: fatal}
fatal: [2]
stops:
  - {rule: '^Lint/Syntax$', spoils: file}
  - {rule: '^$', level: 'major|blocker', spoils: file}
text:
  command: rubocop
  real: true
  marks: [' inspected, ', ': C: ', ': W: ', ': E: ']
  order: 1
  lines:
    - finding: '{file}:{line}:\d+: {letter}: (?:\[Correct\w+\] )?(?P<rule>[A-Z]\w*(?:/\w+)+): {message}(?:\n\(Using Ruby .*)?{caret}?'
    - finding: '(?P<file>{path}\.(?:rb|rake|gemspec)):{line}:\d+: {letter}: (?:\[Correct\w+\] )?{message}{caret}?'
    - clean: '\d+ files? inspected, no offenses detected'
    - chatter: '\d+ files? inspected, (?P<count>\d+) offenses? detected.*'
    - trouble: 'An error occurred while .* cop was inspecting .*'
json:
  command: rubocop -f json
  real: true
  tells: [metadata files summary]
  jq: |
    (.summary | select(.inspected_file_count < .target_file_count) | {partial: "it has not inspected all files"}),
    (.files[] | .path as $file | .offenses[] | {file: $file, line: .location.line, severity, rule: .cop_name, message})
