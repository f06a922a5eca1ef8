runs: [markdownlint, markdownlint-cli, markdownlint-cli2]
level: error
fatal: [2, 3, 4]
text:
  command: markdownlint .
  real: true
  marks: [' MD0', 'Summary: 0 error']
  lines:
    - finding: '{file}:{line}{column} (?:{level} )?(?P<rule>MD\d+)(?:/[\w-]+)* {message}'
    - clean: 'Summary: 0 error\(s\)'
    - chatter: 'Finding: .*|Summary: (?P<count>\d+) error\(s\)'
json:
  command: markdownlint --json .
  real: true
  tells: [fileName lineNumber ruleNames]
  jq: |
    {
      file: .fileName, line: .lineNumber, severity, rule: .ruleNames[0], help_url: .ruleInformation,
      message: ([.ruleDescription, "[\(.errorDetail // empty)]", "[Context: \"\(.errorContext // empty)\"]"] | join(" "))
    }
