stops:
  - {rule: '^(?:DL1000|)$', spoils: file}
text:
  command: hadolint Dockerfile
  marks: [' DL', ' SC', ' unexpected ']
  lines:
    - finding: '{file}:{line} (?P<rule>(?:DL|SC)\d+) (?:{level}: )?{message}'
    - finding: '(?P<file>\S*(?:Docker|Container)file\S*?):{line}:\d+ (?P<message>unexpected .+)'
json:
  command: hadolint -f json Dockerfile
  tells: [file level code message !endColumn]
  jq: '{file, line, severity: .level, rule: (.code | if type == "number" then "SC\(.)" end), message}'
