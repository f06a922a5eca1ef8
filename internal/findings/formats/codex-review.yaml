# The findings of Codex's review as its model writes them.
model: true
json:
  command: codex exec --output-schema SCHEMA
  tells: [code_location title]
  jq: |
    (.title | capture("^(\\[(?<tag>P\\d)\\]\\s*)?(?<title>.*)")) as $head | .code_location as $at | {
      file: $at.absolute_file_path, line: $at.line_range.start, end_line: $at.line_range.end,
      severity: (if .priority then "P\(.priority)" else $head.tag end), message: ([$head.title, .body // empty] | join("\n\n"))
    }
