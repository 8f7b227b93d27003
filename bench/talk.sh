# A run that prints 10 lines a second, with its cost on every 50th, for at most $2 lines.
# It leaves its token in the folder $1, so that the benchmark can call tools as this run.
echo "$LAYOVER_TOKEN" >"$1/$LAYOVER_RUN_ID"
# Reading a pipe that nobody writes to sleeps without starting a process.
exec 3<> <(:)
printf -v words '%0150d' 0
for ((line = RANDOM % 50; line < $2; line++)); do
  if ((line % 50 == 0)); then
    echo '{"type":"usage","usd":0.001}'
  else
    echo "{\"type\":\"text\",\"line\":$line,\"text\":\"$words\"}"
  fi
  read -r -t 0.1 -u 3
done
exit 0
