columns: tab stops
fatal: [2, 3, 4]
stops:
  - {rule: 'SC(?:107[123]|108[89])$', spoils: file}
text:
  command: shellcheck *.sh
  real: true
  marks: [' SC', '[SC']
  line_in_heading: true
  lines:
    - finding: '(?:In (?P<file>.+) line {line}:\n.*\n)?[ \t]*\^-*\^? (?P<rule>SC\d+)(?: \({level}\))?: {message}(?:\n\nDid you mean: ?(?:\n.+)+)?'
    - finding: '{file}:{line}:\d+: {level}: {message} \[(?P<rule>SC\d+)\]'
    - chatter: 'For more information:{indented}'
json:
  command: shellcheck -f json *.sh
  real: true
  tells: [file level code message endColumn, comments !file !findings]
  jq: |
    (.comments // [.])[] | "SC\(.code + 0)" as $rule | {
      file, line, severity: .level, rule: $rule, message, help_url: "https://www.shellcheck.net/wiki/\($rule)",
      end_line: (if .endColumn == 1 then .endLine - 1 else .endLine end),
      edits: [.fix.replacements[]? | {line, column, end_line: .endLine, end_column: .endColumn, text: .replacement}]
    }
