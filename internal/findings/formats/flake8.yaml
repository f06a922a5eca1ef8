level: error
line_breaks: "\r"
stops:
  - {rule: '^E(?:999|90[12])$', spoils: file}
fatal: [2]
text:
  command: flake8
  real: true
  marks: [.py, .ipynb]
  order: 1
  lines:
    - finding: '[ \t]*(?P<file>{path}\.(?:pyi?|ipynb))(?::cell[ _]\d+)?:{line}:\d+: {code} {message}{caret}?'
