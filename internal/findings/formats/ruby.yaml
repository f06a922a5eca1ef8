runs: [ruby -wc, ruby -cw, ruby -c]
level: error
stops:
  - {level: major, spoils: run}
text:
  command: ruby -wc FILE
  real: true
  marks: ['Syntax OK', '.rb:']
  lines:
    - finding: '(?:\S*ruby: )?(?P<file>[^\s/]{path}\.rb|\w\.rb):{line}: (?:(?P<level>warning): {message}|(?P<message>syntax error.+)){caret}?'
    - clean: Syntax OK
