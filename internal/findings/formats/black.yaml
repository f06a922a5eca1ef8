level: warning
fatal: [123]
text:
  command: black --check .
  real: true
  marks: ['would reformat', 'would be left unchanged']
  lines:
    - {finding: 'would reformat (?P<file>.+)', message: File would be reformatted}
    - clean: '\d+ files? would be left unchanged\.'
