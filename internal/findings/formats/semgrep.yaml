runs: [semgrep, opengrep]
levels: {'❯❯❯❱': critical, '❯❯❱': error, '❯❱': warning, '❱': info}
fatal: [2, 3, 4, 5, 7, 8, 13, 99]
stops:
  - {rule: '^$', spoils: file}
text:
  command: semgrep scan
  marks: [❱, ' findings.']
  lines:
    - finding: '(?: {1,4}(?P<file>[^\s❯❱].*)\n)? *(?P<level>❯*❱) (?P<rule>\S+).*(?:\n +❰❰.*)?(?P<message>(?:\n {8,}[^┆\n]*?)+?)(?:\n +Details: (?P<url>\S+) *)?(?:\n *| *\n +▶▶┆.*)*\n +{line}┆.*(?:\n +\d+┆.*|\n {13,}\S.*)*'
    # A further match of the same rule.
    - {finding: ' +⋮┆-+\s*\n +{line}┆.*(?:\n +\d+┆.*|\n {13,}\S.*)*', again: true}
    - clean: 'Ran \d+ rules? on \d+ files?: 0 findings\.'
    - chatter: 'Ran \d+ rules? on \d+ files?: (?P<count>\d+) findings?\.'
json:
  command: semgrep scan --json
  tells: [results errors paths]
  jq: |
    (.errors[] | if .path then {file: .path, broken: (.message // "an error")} else select(.level == "error") | {partial: .message} end),
    (.results[] | select(.extra.is_ignored != true) | {
      file: .path, line: .start.line, end_line: .end.line, severity: .extra.severity, rule: .check_id,
      message: .extra.message, help_url: .extra.metadata.shortlink
    })
