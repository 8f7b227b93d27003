import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { fillOf, type Tone, washOf } from './tone.ts';

export function Dot({ tone }: { tone: Tone }) {
  return (
    <span
      className={clsx(
        'inline-block size-1.5 shrink-0 rounded-full',
        fillOf[tone],
        tone === 'live' && 'animate-pulse',
      )}
    />
  );
}

export function Badge({ tone = 'plain', children }: { tone?: Tone; children: ReactNode }) {
  return (
    <span
      className={clsx(
        'inline-flex h-5 shrink-0 items-center gap-1.5 whitespace-nowrap rounded px-1.5 font-medium font-sans text-xs tracking-normal',
        washOf[tone],
      )}
    >
      {children}
    </span>
  );
}

/** How many things need a person. Nothing is shown for none. */
export function Count({ of }: { of: number | undefined }) {
  if (!of) return null;
  return (
    <span className="ml-0.5 inline-flex h-5 min-w-5 items-center justify-center rounded bg-signal px-1 font-mono font-semibold text-night text-xs">
      {of}
    </span>
  );
}
