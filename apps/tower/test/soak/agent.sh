#!/bin/bash
# Plays every agent of the soak's factory. Bash alone, so that a run costs one process.
agent=$1
IFS= read -r -d '' payload
address=${LAYOVER_MCP_URL#http://}
address=${address%/mcp}

call() {
  local body="{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"tools/call\",\"params\":{\"name\":\"layover_$1\",\"arguments\":$2}}"
  local request answer
  printf -v request '%s\r\n' 'POST /mcp HTTP/1.1' "Host: $address" "Authorization: Bearer $LAYOVER_TOKEN" \
    'Content-Type: application/json' 'Accept: application/json, text/event-stream' \
    "Content-Length: ${#body}" 'Connection: close' ''
  exec 3<>"/dev/tcp/${address%:*}/${address##*:}" || exit 2
  printf %s "$request$body" >&3
  IFS= read -r -d '' answer <&3
  [[ $answer == 'HTTP/1.1 200'* && $answer != *'"isError":true'* ]] || { echo "$answer" && exit 2; }
}
send() { call send "{\"to\":\"$1\",\"body\":\"$2 $LAYOVER_RUN_ID\"}"; }
one_in() { ((RANDOM % $1 == 0)); }

printf '%s is at work.%1000s\n{"type":"usage","usd":0.0001}\n' "$agent" .
case $agent in
analyst)
  if [[ $payload == *SCOUTED* ]]; then send developer Build; else send code-scout Look && send history-scout Look; fi ;;
code-scout | history-scout) send analyst SCOUTED ;;
developer)
  if [[ $payload == *CHECKED* ]]; then send publisher Publish; else
    echo "$LAYOVER_RUN_ID" >change.txt && git add change.txt && git commit -qm Change || exit 2
    send tester Check && send reviewer Check
  fi ;;
tester | reviewer) send developer CHECKED ;;
publisher)
  call memory_write '{"text":"Published a change."}'
  call report '{"headline":"Published","outcome":"success"}' ;;
patrol) send sweeper Sweep && send duster Dust ;;
sweeper)
  # Only a first attempt crashes.
  [[ $payload != *[Aa]ttempt* ]] && one_in 40 && exit 1
  send clerk Swept ;;
duster) send clerk Dusted ;;
clerk)
  one_in 40 && call help '{"summary":"The broom is worn."}'
  [[ $payload != *DRYING* ]] && one_in 40 && call wait '{"until":"1m","because":"DRYING"}'
  call report '{"headline":"Tidy"}' ;;
esac
