level: error
columns: characters
unsafe_fixes: true
line_breaks: "\r"
counts_in_cells: true
fatal: [2]
stops:
  - {message: '^File would be reformatted', spoils: nothing}
  - {rule: '^(?:invalid-syntax|syntax-error|io-error|E999|E902|)$', spoils: file}
text:
  command: ruff check
  real: true
  marks: ['Found ', '[*]', 'invalid-syntax', 'All checks passed!', ' formatted', 'reformat']
  lines:
    - finding: '(?P<rule>[A-Z]+\d+|[a-z][a-z0-9-]*):? (?:\[\*\] )?{message}\n *--> (?P<file>{path}\.(?:pyi?|pyw|ipynb|toml))(?::cell \d+)?:{line}:\d+(?:\n.+)*'
    - finding: '(?P<file>{path}\.(?:pyi?|pyw|ipynb|toml))(?::cell \d+)?:{line}:\d+: (?:(?P<rule>[A-Z]+\d+) |(?P<rule>[a-z][a-z0-9]*(?:-[a-z0-9]+)+): |SyntaxError: )(?:\[\*\] )?{message}{gutter}(?:\n *= .*)?'
    - finding: '(?P<file>{path}\.pyi?):{line}: \[(?P<rule>[A-Z]+\d+|invalid-syntax)\] {message}'
    - {finding: 'Would reformat: {file}', message: File would be reformatted}
    - chatter: 'Found (?P<count>\d+) errors?\.'
    - clean: 'All checks passed!|\d+ files? already formatted'
    - trouble: 'warning: Failed to lint .*'
json:
  command: ruff check --output-format json
  real: true
  tells: [filename location message]
  jq: |
    {
      file: .filename, line: .location.row, rule: .code, severity, message, help_url: .url,
      end_line: (.end_location | if .column == 1 then .row - 1 else .row end),
      unsafe: (.fix.applicability != "safe"),
      edits: [.fix.edits[]? | {
        line: .location.row, column: .location.column,
        end_line: .end_location.row, end_column: .end_location.column, text: .content
      }]
    }
