# A tool that has no file of its own, and what all tools share.
terms:
  path: '(?:[A-Za-z]:)?(?:[^\s:\[]+ ){0,2}[^\s:/\\]*(?:[/\\][^:\n]*?)?'
  file: '(?P<file>{path}\.[A-Za-z][\w+]*|[A-Za-z_./][^\s:]*)'
  line: '(?P<line>\d{1,9})'
  column: '(?::\d+)?'
  message: '(?P<message>.+?)'
  # caret is a line of code with a mark under it, and gutter is any lines of code beside their numbers.
  caret: '(?:\n.*\n[ \t~]*\^[\^~ .]*)'
  gutter: '(?:\n *(?:\d+|\++)? *\|.*)*'
  indented: '(?:\n[ \t].*)*'
  code: '(?P<rule>[A-Z]{1,5}\d{3,5})'
  level: '(?P<level>(?i:fatal error|fatal|blocker|critical|severe|error|err|high|major|warning|warn|medium|minor|low|information|info|note|notice|hint|style|nit|convention|refactor))'
  letter: '(?P<level>[FEWIRCN])'
  rule_after: '(?: +\[(?:{level}/)?(?P<rule>[\w@/.=+-]+)\]| +\((?P<rule>[a-z][a-z0-9_/-]{2,}|[A-Z]+\d+)\))'
  level_before: '(?:{level}:|(?:{level}|{letter})(?: *: +| *\| *| - |  +|\t)|[\[(<](?:{level}|{letter})[\])>]:? |(?P<level>FATAL|CRITICAL|ERROR|WARNING|WARN|INFO) )'
  said: >-
    (?:[\[(]?{code}[\])]?:? {level_before}?{message}|{level} ?[\[( ](?P<rule>[A-Z]+\d+|[a-z]+(?:[/_-][\w-]+)+)[\])]?: {message}|{level}[\[(](?P<rule>[\w/.-]+)[\])]:? {message}|{level} {code} {message}|{level_before}\[?{code}\]?:? {message}|{level_before}?{message}(?: +[\[(]{level}[\])])?{rule_after}?)
# said takes the level and the rule out of what an errorformat calls the message.
said: '{said}'
preamble: '^(?:\[ *\d+(?:/\d+|%)\]|\d+/\d+ |\d{1,3}% |\[(?:INFO|DEBUG)\] |level=(?:info|debug) |> \S|\$ \S|yarn run v|\d\d:\d\d:\d\d\.\d+ \[\w+\] (?:INFO|WARN) |# \S+\n)'
# fine is how a tool says that it has found nothing.
fine: '(?i)\b(?:ok|pass(?:ed)?|succe(?:ss|ed)\w*|clean|good|done|lgtm|checked|nothing|(?:no|0) (?:\w+ )?(?:issue|problem|error|warning|violation|finding|file|change)s?)\b'
# tallies follow a tool's report in every format.
tallies:
  golangci-lint: '(?:^|[\n\]}>])(?P<tally>0 issues\.|(?P<count>\d+) issues?:(?:\s+\* \S+: \d+)+)$'
# owners are the rules that give a tool away in any format.
owners:
  golangci-lint: '^(?:errcheck|govet|ineffassign|staticcheck|unused|typecheck|gosec|gocritic|revive|misspell|unparam|errorlint|gocyclo)$'
  ruff: '^invalid-syntax$'
  shellcheck: '^(?:ShellCheck\.)?SC\d{4}$'
  hadolint: '^DL\d{4}$'
  tsc: '^TS\d{4,5}$'
  eslint: '^eslint\.rules\.'
  checkstyle: '^com\.puppycrawl\.'
levels: {fatal error: blocker, err: major, f: major, e: major, w: minor, i: nit, n: nit, r: nit, c: nit, h: nit, s: nit}
stops:
  - rule: '(?i)(?:^|[./])(?:syntax|syntax-?error|parse-?error|io-error|E999|E902|E0001|F00\d\d|fatal|astroid-error|clang-diagnostic-error)$'
    spoils: run
  - rule: '^$'
    message: >-
      (?i)^(?:(?:syntax|parse|parsing|internal|compile|compilation) ?error\b|invalid syntax|(?:failed|unable) to (?:parse|load|read)|(?:could ?n.t|cannot) (?:parse|load|read)|too many errors|(?:unknown|unrecognized|invalid) (?:option|config)|parsing stopped)
    spoils: run
  # The list above can never be complete. So in a text any error counts, and any finding without a level.
  - {level: '^(?:minor|nit)$', spoils: nothing}
  - spoils: proof
text:
  lines:
    - chatter: '(?:\[ *\d+(?:/\d+|%)\]|\d+/\d+ |\d{1,3}% |\[(?:INFO|DEBUG)\]|level=(?:info|debug|warning) |> \S|\$ \S|::(?:end)?group::).*'
    # The warnings of the language that a tool is written in.
    - chatter: '\S+:\d+: \w+Warning: .*(?:\n  .*)?|/\S*/(?:gems|ruby|rubygems-integration)/\S+\.rb:\d+: warning: .*|\(node:\d+\) .*'
    # Wrappers.
    - chatter: 'g?make(?:\[\d+\])?: \*\*\* \[.*\] Error (?P<status>\d+)'
    - chatter: '(?:error| ELIFECYCLE ) Command failed with exit code (?P<status>\d+)\.|exit status (?P<status>\d+)|npm (?:error|ERR!|warn|WARN|notice).*'
    - chatter: '(?i)(?:error:? )?(?:found )?\d+ (?:issue|problem|error|warning|violation)s?(?:,.*| found.*|\.)?'
    - finding: '{level_before}(?P<file>(?:[A-Za-z]:)?(?:[^\s:]*|/[^:]*)\.[A-Za-z]\w*|[A-Z]\w+file):{line}{column}(?::[ \t]+| - | ){said}{caret}?'
    - finding: '[ \t]*{file}:{line}{column}(?::\d+:\d+|-\d+(?::\d+)?)?(?::[ \t]+| - ){said}{gutter}{caret}?'
    - finding: '[ \t]*(?P<file>{path}\.\w+)\({line}(?:,\d+){0,3}\) ?: {said}'
    - finding: '(?P<file>[^\s:]+\.\w+):{line}:\d+[: ]{said}'
    - finding: '{file}: line {line}, col \d+, {said}'
    - finding: '{level}(?:\[(?P<rule>[\w:/-]+)\])?: {message}\n *--> {file}:{line}:\d+(?:\n.+)*'
    - chatter: '(?:warning|WARNING|\[warn(?:ing)?\]|\[WARN(?:ING)?\]):? (?:[^\s:]+ ){2}.*'
    - trouble: '(?i)(?:\S+: )?(?:traceback|panic:|fatal\b|(?:internal )?error(?: \w+)?[:\[]|level=(?:error|fatal)|killed|terminated|aborted|segmentation fault|oops! something|exception in thread).*'
    - trouble: '(?:\[ERROR\] |ERROR |::error |::warning |[\w.]+(?:Error|Exception):).*|.*(?:command not found|: not found|\d Killed|core dumped|[Oo]ut of memory).*'
    # A line that names a file's line, as a finding in another shape does, or a stack trace.
    - trouble: '(?:.*[ \t("''=])?(?:file://|[A-Za-z]:)?[^\s:("''{\[]*\w\.[A-Za-z]\w*(?::\[?\d+(?:[^\d/\n].*)?|["'']?[,:]? (?:on |at )?line \d.*)'
    - trouble: '(?:[|│] *)?[^\s:]*\w\.[A-Za-z]\w*(?:[(\[,;#]| - |[ \t|│]+)\d+(?:[ \t|,;:)\]-].*)?|[A-Za-z][\w/-]*[|:]\d+[|:-].*'
    # A part of a report: a line under a heading, JSON, XML or a diff.
    - trouble: '[ \t]+\d+:\d+[ \t].*|[ \t]*[Ll]ine \d+[:,].*'
    - trouble: '.*"(?i:\w*(?:file|path)(?:name)?|uri)" ?: ?".*|.*<(?:file|error|failure) .*|@@ -\d.*'
    - doubt: '[^\s:]*\w\.[A-Za-z]\w*[:|].*|.*(?:No such file or directory|Permission denied).*|(?i:cannot|could not|unable to|failed to) .*'
