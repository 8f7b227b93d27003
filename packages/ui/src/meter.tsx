import { clsx } from 'clsx';
import { fillOf, type Tone } from './tone.ts';

interface Props {
  label: string;
  used: number;
  limit: number;
  /** Without one, it turns yellow at 80% and red when full. */
  tone?: Tone;
}

export function Meter({ label, used, limit, tone }: Props) {
  const share = limit > 0 ? Math.min(1, used / limit) : 0;
  const fill = tone ? fillOf[tone] : share >= 1 ? fillOf.bad : share >= 0.8 ? fillOf.warn : 'bg-soft';
  return (
    <div className="h-1.5 overflow-hidden rounded-full bg-line">
      <meter className="sr-only" aria-label={label} value={used} max={limit} />
      <div
        className={clsx('h-full rounded-full transition-[width]', fill)}
        style={{ width: `${share * 100}%` }}
      />
    </div>
  );
}
