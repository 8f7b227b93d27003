import { useEffect, useState } from 'react';
import type { Run } from '@/api/types.ts';
import { formatDuration, fullTime } from './format.ts';

export function useNow(everyMs: number | false): number {
  const [, tick] = useState(0);
  useEffect(() => {
    if (!everyMs) return;
    const timer = setInterval(() => tick((count) => count + 1), everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  return Date.now();
}

export function When({ at }: { at: string }) {
  const ahead = Date.parse(at) - useNow(15_000);
  const [span] = formatDuration(Math.abs(ahead)).split(' ');
  const past = ahead > -60_000 ? 'just now' : `${span} ago`;
  return (
    <time dateTime={at} title={fullTime(at)} className="whitespace-nowrap">
      {ahead > 10_000 ? `in ${span}` : past}
    </time>
  );
}

/** It counts on while there is no end. */
export function Elapsed({ from, to }: { from: string; to: string | null }) {
  const now = useNow(!to && 1000);
  const ms = to ? Date.parse(to) - Date.parse(from) : Math.floor((now - Date.parse(from)) / 1000) * 1000;
  return <span className="whitespace-nowrap tabular-nums">{formatDuration(Math.max(0, ms))}</span>;
}

/** From when its process started, as the command line gives it. */
export function RunTime({ run }: { run: Pick<Run, 'createdAt' | 'startedAt' | 'endedAt'> }) {
  return <Elapsed from={run.startedAt ?? run.createdAt} to={run.endedAt} />;
}
