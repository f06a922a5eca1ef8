# The secret, and the line that holds it, are never read.
level: critical
text:
  command: gitleaks dir -v --redact .
  real: true
  marks: ['Fingerprint: ', 'leaks found', 'RuleID: ']
  lines:
    - {finding: 'Finding: (?:.*\n){1,200}?RuleID: +(?P<rule>\S+)\n(?:\w+: .*\n)*?File: +(?P<file>.+)\n(?:\w+: .*\n)*?Line: +{line}(?:\n\w+: .*)*', message: A secret is in the code. Remove it and revoke it.}
    - chatter: '(?:Finding|Secret): .*|.* leaks found: (?P<count>\d+)'
    - clean: '.* no leaks found'
json:
  command: gitleaks dir --redact -f json -r - .
  real: true
  tells: [RuleID File StartLine]
  jq: '{file: .File, line: .StartLine, end_line: .EndLine, rule: .RuleID, message: "A secret is in the code. Remove it and revoke it."}'
