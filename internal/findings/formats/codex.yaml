model: true
json:
  command: codex exec --json
  real: true
  tells: [type=thread.started, type=turn.started]
  slurp: true
  jq: |
    if any(.type == "turn.failed") then error(map(.error.message // empty)[-1])
    elif all(.type != "turn.completed") then error(map(select(.type == "error").message)[-1] // "an agent's events end before its result")
    else {answer: map(.item | select(.type == "agent_message").text)[-1]} end
