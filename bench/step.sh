# One step of a chain, the same for Layover and its peers. It is bash because bash starts in a
# millisecond and can open a socket. $1 is the file that takes its times.
started=$EPOCHREALTIME
LC_ALL=C
IFS= read -r -N 1000000 payload
# The body ends the payload: 2,024 bytes of text, then three numbers of 8 columns each.
set -- "$1" ${payload: -24}
times=$1 chain=$2 step=$3 steps=$4
sent=$EPOCHREALTIME

if ((step < steps)) && [[ $LAYOVER_MCP_URL ]]; then
  agents=(ping pong)
  printf -v call \
    '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"layover_send","arguments":{"to":"%s","body":"%s%8d%8d%8d"}}}' \
    "${agents[step % 2]}" "${payload: -2048:2024}" "$chain" $((step + 1)) "$steps"
  host=${LAYOVER_MCP_URL#http://}
  host=${host%/mcp}
  sent=$EPOCHREALTIME
  exec 3<>"/dev/tcp/${host/://}"
  printf 'POST /mcp HTTP/1.1\r\nhost: %s\r\nauthorization: Bearer %s\r\ncontent-type: application/json\r\naccept: application/json, text/event-stream\r\nconnection: close\r\ncontent-length: %d\r\n\r\n%s' \
    "$host" "$LAYOVER_TOKEN" ${#call} "$call" >&3
  IFS= read -r -N 1000000 reply <&3
  [[ $reply == *'was accepted'* ]] || exit 1
fi

echo '{"type":"usage","usd":0.001}'
echo "$chain $step ${started//[.,]/} ${sent//[.,]/} ${EPOCHREALTIME//[.,]/}" >>"$times"
