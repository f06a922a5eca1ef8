model: true
json:
  command: claude -p --output-format json
  real: true
  tells: [type=result !file, type=system, type=assistant, type=user, type=stream_event, type=rate_limit_event]
  slurp: true
  jq: |
    (map(select(.type == "result"))[0] // error("an agent's events end before its result"))
    | if .is_error or (.subtype // "" | startswith("error")) then error((.result | select(. != "")) // .subtype // "an error")
      elif .stop_reason == "max_tokens" then error("its answer was cut off at the limit on tokens")
      else {answer: (.structured_output // .result)} end
