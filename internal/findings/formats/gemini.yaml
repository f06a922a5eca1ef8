model: true
json:
  command: gemini -p PROMPT --output-format json
  real: true
  tells: [response !file, session_id error, type=init]
  slurp: true
  jq: |
    (map(.error // empty)[0] // empty | error(.message? // .)),
    if .[0].type != "init" then {answer: .[0].response}
    elif all(.type != "result" or .status != "success") then error("an agent's events end before its result")
    else {answer: (map(select(.type == "message" and .role == "assistant").content) | add)} end
