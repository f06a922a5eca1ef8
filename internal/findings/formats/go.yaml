runs: [go vet, go build]
level: error
stops:
  - {rule: '^vet$', spoils: run}
  - {message: '^(?:syntax error|too many errors|expected |undefined: )', spoils: run}
  # go vet prints the compiler's errors just like its own findings. These are known to be its own.
  - message: >-
      ^(?:\S+ (?:format |call (?:has|needs) |arg list ends |does not support )|non-constant format|unreachable code|self-assignment|.*(?:passes|copies) lock|struct field |.* uses unkeyed fields|result of \S+ call not used|the \w+ function |loop variable |(?:redundant|suspect) (?:or|and)|method .* should have signature|possible misuse|second argument to errors\.As)
    spoils: nothing
  - spoils: proof
text:
  command: go vet ./...
  real: true
  marks: ['.go:']
  order: 2
  lines:
    - finding: '(?:(?P<rule>vet): )?(?P<file>{path}\.go):{line}:\d+: (?P<message>.*[^\]\n]|.*\S\[.*\])(?P<note>(?:\n\t.*)*)'
    - chatter: '# \S.*|go: (?:downloading|finding) .*'
json:
  command: go vet -json ./...
  real: true
  # Its keys are the names of packages, so only the command or --format tells it.
  jq: |
    .[] | to_entries[] | .key as $rule | .value
    | if type == "object" then {partial: .error}
      else .[] | (.posn | capture("^(?<file>.*?):(?<line>\\d+)(:\\d+)?$")) + {rule: $rule, message} end
