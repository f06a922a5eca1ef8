level: error
stops:
  - {message: '^Not a valid Kotlin file', spoils: file}
  - {message: '^Internal Error', spoils: file}
text:
  command: ktlint
  real: true
  marks: ['.kt:', '.kts:', 'ktlint']
  lines:
    - finding: '(?P<file>{path}\.kts?):{line}:\d+: {message} \((?P<rule>[\w-]+:[\w-]+|)\)'
    - chatter: '\d\d:\d\d:\d\d\.\d+ \[.*\] (?:INFO|WARN) .*|Summary error count .*{indented}'
json:
  command: ktlint --reporter=json
  real: true
  tells: [file errors !message]
  jq: '.file as $file | .errors[] | {file: $file, line, rule, message}'
