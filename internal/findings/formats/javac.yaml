stops:
  - {level: major, spoils: run}
text:
  command: javac -Xlint:all -Xmaxwarns 100000 *.java
  real: true
  marks: ['.java:', 'BUILD SUCCESS']
  repeats: true
  lines:
    - finding: '(?P<file>{path}\.java):{line}: (?P<level>error|warning): (?:\[(?P<rule>[\w-]+)\] )?{message}(?:{caret}(?P<note>{indented}))?'
    # Through Maven.
    - finding: '\[(?P<level>ERROR|WARNING)\] (?P<file>{path}\.java):\[{line},\d+\] (?:\[(?P<rule>[\w-]+)\] )?{message}'
    - chatter: 'Note: .*|error: warnings found and -Werror specified'
    - trouble: 'only showing the first .*'
    - clean: '\[INFO\] BUILD SUCCESS|BUILD SUCCESSFUL in .*'
