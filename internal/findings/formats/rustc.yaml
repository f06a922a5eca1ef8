runs: [rustc, cargo]
columns: characters
finds: '^101$'
stops:
  - {rule: '^E\d{4}$', spoils: run}
  - {rule: '^$', level: major, message: '^(?:expected |unexpected |unknown start|this file contains|mismatched closing|unterminated|cannot find)', spoils: run}
  # Even a denied lint keeps the crates that depend on its own from being checked.
  - {level: major, spoils: proof}
text:
  command: cargo clippy
  real: true
  marks: ['.rs:', 'Finished `', 'could not compile `']
  repeats: true
  lines:
    - finding: '(?P<level>error|warning)(?:\[(?P<rule>E\d+)\])?: {message}\n *--> (?P<file>{path}\.rs):{line}:\d+(?:(?:\n.+)*?\n *= help: for further information visit (?P<url>\S+#(?P<rule>\w+)))?(?:\n.+)*'
    - finding: '(?P<file>{path}\.rs):{line}:\d+: (?P<level>error|warning)(?:\[(?P<rule>E\d+)\])?: {message}'
    - chatter: 'error: (?:could not compile `.*|aborting) due to .*previous errors?.*'
    - clean: ' +Finished `.*'
json:
  command: cargo clippy --message-format json
  real: true
  tells: [reason=compiler-message, reason=compiler-artifact, reason=build-script-executed, reason=build-finished, spans children level]
  jq: |
    (if .reason then select(.reason == "compiler-message").message end)
    | (.spans | map(select(.is_primary))[0]) as $at
    | [.children[].spans[] | select(.suggested_replacement and .file_name == $at.file_name)] as $fixes
    | if $at then {
        file: $at.file_name, line: $at.line_start, severity: .level, rule: .code.code, message,
        unsafe: any($fixes[]; .suggestion_applicability != "MachineApplicable"),
        edits: [$fixes[] | {line: .line_start, column: .column_start, end_line: .line_end, end_column: .column_end, text: .suggested_replacement}]
      }
      else select((.level | startswith("error")) and (.message | startswith("aborting due to") | not)) | {partial: .message} end
