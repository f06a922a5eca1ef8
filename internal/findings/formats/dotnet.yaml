runs: [dotnet, msbuild]
stops:
  # Of the compiler's errors, those of syntax hide all else. Any error keeps the projects that follow from being built.
  - {level: major, rule: '^(?:CS1[05]\d\d|MSB\d+|NU\d+|NETSDK\d+)$', spoils: run}
  - {level: major, spoils: proof}
text:
  command: dotnet build --no-incremental
  real: true
  marks: [' Warning(s)', 'Build succeeded', ' CS', ' CA', ' IDE', ' SA']
  repeats: true
  lines:
    - finding: '[ \t]*(?:\d+>)?(?P<file>\S.*?\.(?:cs|vb|fs|razor|cshtml|\w+proj|targets|props))(?:\({line}(?:,\d+)*\)| ): (?P<level>error|warning|info) (?P<rule>[A-Za-z]+\d+): {message}(?: \((?P<url>https://\S+)\))?(?: \[.*proj.*\])?'
    - clean: 'Build succeeded(?:\.| in .*)'
