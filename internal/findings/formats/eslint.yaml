columns: utf16
line_breaks: "\r\u2028\u2029"
fatal: [2]
stops:
  - {rule: '^$', level: major, message: '^Unused eslint-', spoils: nothing}
  - {rule: '^$', level: major, spoils: file}
text:
  command: eslint .
  real: true
  marks: [' problem']
  order: 1
  lines:
    - finding: '(?:(?P<file>\S.*)\n)? +{line}:\d+ +(?P<level>error|warning) +{message}(?:  +(?P<rule>[\w@/-]+))?'
    - finding: '{file}: line {line}, col \d+, (?P<level>Error|Warning) - {message}(?: \((?P<rule>[\w@/-]+)\))?'
    - chatter: '✖ (?P<count>\d+) problems? \(.*'
json:
  command: eslint -f json .
  real: true
  tells: [filePath messages]
  # A fix counts from the start of the file as it was checked out, with whatever line endings that has.
  jq: |
    .filePath as $file
    | (.source | if . == null then null elif contains("\r\n") | not then "\n" elif test("(^|[^\r])\n") then "mixed" else "\r\n" end) as $newline
    | .messages[] | {
      file: $file, line, severity: ["none", "warning", "error"][.severity // 2], rule: .ruleId, message,
      end_line: (if .endColumn == 1 then .endLine - 1 else .endLine end),
      counted_newline: $newline,
      edits: [.fix | select(. and $newline != "mixed") | {column: (.range[0] + 1), end_column: (.range[1] + 1), text}]
    }
