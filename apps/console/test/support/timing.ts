export function tell(name: string, times: number[]) {
  const at = (share: number) =>
    Math.round(times.toSorted((a, b) => a - b)[Math.floor(share * (times.length - 1))]!);
  console.log(`${name}: median ${at(0.5)} ms, 95th percentile ${at(0.95)} ms, of ${times.length}`);
}
