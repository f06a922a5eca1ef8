levels: {'✖': error, '×': error, '⚠': warning, '‼': warning}
finds: '^2$'
fatal: [1, 64, 78]
stops:
  - {rule: '^CssSyntaxError$', spoils: file}
text:
  command: stylelint '**/*.css'
  real: true
  marks: ['  ✖  ', '  ⚠  ', '  ×  ', '  ‼  ']
  lines:
    - finding: '(?:(?P<file>\S.*)\n)? +{line}:\d+ +(?P<level>[✖×⚠‼]) +{message}  +(?P<rule>[\w@/-]+)'
    - chatter: '[✖×⚠‼] (?P<count>\d+) problems? \(.*'
json:
  command: stylelint -f json '**/*.css'
  real: true
  tells: [source warnings invalidOptionWarnings]
  jq: |
    .source as $file
    | (.invalidOptionWarnings[] | {partial: .text}),
      (.warnings[] | .rule as $rule | {file: $file, line, end_line: .endLine, severity, rule, message: (.text | rtrimstr(" (\($rule))"))})
