runs: [codex review, codex exec review, codex exec --json review]
model: true
text:
  command: codex review --base main
  real: true
  marks: ['Full review comments:', 'Review comment:', '- [P']
  repeats: true
  lines:
    - finding: '(?:(?:Full review comments|Review comment):\n\n)?- (?:\[(?P<level>P\d)\] )?{message} — (?P<file>.+):{line}-(?P<end>\d+)(?P<note>(?:\n+  .*)*)'
    - trouble: '.*(?:Full review comments:|Review comment:|- \[P|Reviewer failed to output|Review was interrupted).*'
    # A review with no findings is only a summary, which may name lines too.
    - clean: '.+'
# The findings as its model writes them.
json:
  command: codex exec --output-schema SCHEMA
  real: true
  tells: [code_location title]
  jq: |
    (.title | capture("^(\\[(?<tag>P\\d)\\]\\s*)?(?<title>.*)")) as $head | .code_location as $at | {
      file: $at.absolute_file_path, line: $at.line_range.start, end_line: $at.line_range.end,
      severity: (if .priority then "P\(.priority)" else $head.tag end), message: ([$head.title, .body // empty] | join("\n\n"))
    }
