finds: '.'
stops:
  - {rule: '(?:Checker|TreeWalker)$', spoils: file}
text:
  command: checkstyle -c CONFIG .
  real: true
  marks: ['Starting audit', 'Checkstyle ends', '[ERROR] ', '[WARN] ']
  lines:
    - finding: '(?:\[ant:checkstyle\] )?\[(?P<level>ERROR|WARN|INFO)\] {file}:{line}{column}: {message} \[(?P<rule>[A-Z]\w+)\]'
    - chatter: 'Checkstyle ends with (?P<count>\d+) errors\.|\[ERROR\] Failed to execute goal .*violation.*(?:\n\[ERROR\].*)*'
    - clean: 'Audit done\.'
