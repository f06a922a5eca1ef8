model: true
text:
  command: codex review --base main
  marks: ['Full review comments:', 'Review comment:', '- [P']
  repeats: true
  lines:
    - finding: '- (?:\[[ x]\] )?(?:\[(?P<level>P\d)\] )?{message} — (?P<file>.+):{line}-(?P<end>\d+)(?P<note>(?:\n+  .*)*)'
    - trouble: '- \[P\d\] .*'
    # Its summary may name lines too.
    - chatter: '.+'
json:
  command: codex exec --json
  tells: [type=thread.started, type=turn.started]
  slurp: true
  jq: |
    if any(.type == "turn.failed") then error(map(.error.message // empty)[-1])
    elif all(.type != "turn.completed") then error(map(select(.type == "error").message)[-1] // "an agent's events end before its result")
    else {answer: map(.item | select(.type == "agent_message").text)[-1]} end
