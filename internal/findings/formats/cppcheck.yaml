levels: {performance: minor, portability: minor}
stops:
  - {rule: '^(?:syntaxError|internalAstError|internalError|unknownMacro|preprocessorErrorDirective|cppcheckError)$', spoils: file}
text:
  command: cppcheck --enable=style .
  real: true
  marks: [': style: ', ': performance: ', ': portability: ', ': error: ', ': warning: ', ': information: ']
  lines:
    - finding: '(?P<file>{path}\.(?:c|h|cc|cpp|cxx|hpp|hh)):{line}:\d+: (?P<level>error|warning|style|performance|portability|information):(?:inconclusive:)? {message} \[(?P<rule>[a-z]\w+)\]{caret}'
    - chatter: 'nofile:0:0: information: .*'
