line_breaks: "\r"
fatal: [2]
stops:
  - {rule: '^syntax$', spoils: run}
  # An error that stops it may have no code.
  - {rule: '^$', level: major, spoils: proof}
text:
  command: mypy .
  real: true
  marks: ['  [', ' source file', 'errors prevented', '.py:']
  lines:
    - finding: '(?P<file>{path}\.pyi?)(?::{line}(?::\d+){0,3})?: (?P<level>error|note): {message}  \[(?P<rule>[a-z-]+)\]{caret}?'
    - finding: '(?P<file>{path}\.pyi?):{line}(?::\d+){0,3}: (?P<level>error): (?P<message>.+?(?:\n\S.*?){0,8}?)\s+\[(?P<rule>[a-z-]+)\]\n    .*\n +\^~*'
    - finding: '(?P<file>{path}\.pyi?):{line}(?::\d+){0,3}: (?P<level>note): {message}'
    - chatter: '{path}: note: .*|Found (?P<count>\d+) errors? in \d+ files? \(checked .*'
    - trouble: 'Found .*errors prevented further checking.*|.*\(Skipping most remaining errors.*'
    - clean: 'Success: no issues found in \d+ source files?'
json:
  command: mypy -O json .
  real: true
  tells: [file severity code hint message]
  jq: '{file, line, severity, rule: .code, message, note: .hint}'
