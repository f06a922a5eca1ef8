levels: {help: nit}
finds: '^1[0-4]$'
fatal: [1, 2, 3]
text:
  command: zizmor .
  real: true
  marks: [zizmor, 'audit confidence', 'No findings to report']
  lines:
    - finding: '(?P<level>error|warning|help|info)\[(?P<rule>[a-z-]+)\]: {message}\n *--> (?P<file>{path}\.ya?ml):{line}:\d+(?:\n.+)*'
    - chatter: '.*: (?P<count>\d+) informational, (?P<count>\d+) low, (?P<count>\d+) medium, (?P<count>\d+) high'
    - clean: 'No findings to report\..*'
