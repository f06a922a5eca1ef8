runs: [clang-tidy, run-clang-tidy]
stops:
  - {rule: '^clang-diagnostic-error$', spoils: run}
text:
  command: clang-tidy *.c
  real: true
  marks: ['[clang-', '[bugprone-', '[cert-', '[cppcoreguidelines-', '[google-', '[misc-', '[modernize-', '[performance-', '[readability-']
  lines:
    - finding: '{file}:{line}:\d+: (?P<level>error|warning): {message} \[(?P<rule>[a-z]+-[\w.-]+)(?:,[\w.,-]+)?\]{gutter}{caret}?{indented}'
    - finding: '{file}:{line}:\d+: (?P<level>note): {message}{gutter}{caret}?{indented}'
