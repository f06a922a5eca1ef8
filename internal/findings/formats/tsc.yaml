runs: [tsc, vue-tsc, tsgo]
line_breaks: "\r\u2028\u2029"
finds: '^2$'
stops:
  # Of the numbers for syntax and settings, these come from its type checker, which goes on.
  - {rule: '^TS(?:1192|120[235]|125[29]|1308|132[03]|134[035]|136[12]|137[58]|147[09]|148[45]|5076|5097)$', spoils: nothing}
  - {rule: '^TS(?:1\d{3}|170(?:0[1-8]|1[45])|2657|5\d{3}|6053|18003)$', spoils: run}
text:
  command: tsc --noEmit
  real: true
  marks: [' TS']
  lines:
    - finding: '(?P<file>\S.*?)\({line},\d+\): {level} (?P<rule>TS\d+): {message}(?P<note>{indented})'
    - finding: '{file}:{line}:\d+ - {level} (?P<rule>TS\d+): {message}(?P<note>{indented})(?:\n\n(?: *\d+| *\.\.\.) .*{indented}(?:\n\d+ .*{indented})*)?(?:\n\n  \S+:\d+:\d+{indented})*'
    - chatter: 'Found (?P<count>\d+) errors? in .*|Errors  Files{indented}'
