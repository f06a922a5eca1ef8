runs: [gcc, g++, cc, c++, clang, clang++]
stops:
  - {rule: '^-W', level: major, spoils: proof}
  - {level: 'major|blocker', spoils: run}
text:
  command: gcc -Wall -fsyntax-only *.c
  real: true
  marks: ['.c:', '.h:', '.cc:', '.cpp:', '.cxx:', '.hpp:', '.hh:']
  order: 1
  lines:
    - finding: '(?P<file>{path}\.(?:c|h|cc|cpp|cxx|hpp|hh|hxx|inl|inc|tcc|m|mm)|/\S+):{line}:\d+: (?P<level>fatal error|error|warning|note): {message}(?: \[(?:-Werror,)?(?P<rule>-[Wf][\w=+-]+)\])?{gutter}{caret}?'
    - chatter: '{path}: (?:In|At) .*|In file included from .*| +(?:from|inlined from) .*|{path}:\d+:\d+:   (?:required|recursively|in) .*|cc1\w*: .* being treated as errors'
json:
  command: gcc -Wall -fsyntax-only -fdiagnostics-format=json *.c
  real: true
  tells: [kind locations message]
  jq: |
    .locations[0].caret as $at | {
      file: $at.file, line: $at.line, severity: .kind, rule: .option, message, help_url: .option_url,
      note: ([.children[]? | "\(.locations[0].caret | "\(.file):\(.line)"): \(.message)"] | join("\n"))
    }
