# Its status 2 is for warnings under --strict.
finds: '^2$'
stops:
  - {rule: '^syntax$', spoils: file}
text:
  command: yamllint .
  real: true
  marks: [.yml, .yaml]
  lines:
    - finding: '(?:(?P<file>\S.*)\n)?  {line}:\d+ +(?P<level>error|warning) +{message} +\((?P<rule>[a-z-]+)\)'
    - finding: '{file}:{line}:\d+: \[(?P<level>error|warning)\] {message} \((?P<rule>[a-z-]+)\)'
    # On GitHub Actions it prints this by default.
    - finding: '::(?P<level>error|warning) file=(?P<file>.+?),line={line},col=\d+::\d+:\d+ \[(?P<rule>[a-z-]+)\] {message}'
