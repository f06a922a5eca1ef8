stops:
  - {level: major, spoils: run}
text:
  command: kotlinc *.kt
  real: true
  marks: ['.kt:', '.kts:']
  lines:
    - finding: '(?P<file>{path}\.kts?):{line}:\d+: (?P<level>error|warning): {message}{caret}?'
    # Through Gradle.
    - finding: '(?P<level>[ew]): (?:file://)?(?P<file>{path}\.kts?)(?::{line}:\d+|: \({line}, \d+\):) {message}'
