levels: {x: error, '×': error, '!': warning, '⚠': warning}
stops:
  - {rule: '^$', level: major, spoils: file}
text:
  command: oxlint
  real: true
  marks: [' threads.']
  lines:
    - finding: '  (?P<level>\S) (?:(?P<rule>[\w-]+\([\w/-]+\)): )?{message}(?:\n  [|│].*)*\n +(?:,-|╭─)\[{file}:{line}:\d+\]{indented}'
    - finding: '  (?P<level>\S) (?:(?P<rule>[\w-]+\([\w/-]+\)): )?{message}\n  help: {file} seems like a minified file'
    - clean: 'Found 0 warnings and 0 errors\.'
    - chatter: 'Found (?P<count>\d+) warnings? and (?P<count>\d+) errors?\.'
json:
  command: oxlint -f json
  real: true
  tells: [diagnostics number_of_files]
  jq: '.diagnostics[] | {file: .filename, line: .labels[0].span.line, severity, rule: .code, message, help_url: .url}'
