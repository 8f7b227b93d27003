export type Tone = 'plain' | 'live' | 'good' | 'warn' | 'bad';

export const washOf: Record<Tone, string> = {
  plain: 'bg-sunken text-soft',
  live: 'bg-live-wash text-live',
  good: 'bg-good-wash text-good',
  warn: 'bg-warn-wash text-warn',
  bad: 'bg-bad-wash text-bad',
};

export const fillOf: Record<Tone, string> = {
  plain: 'bg-track',
  live: 'bg-live',
  good: 'bg-good',
  warn: 'bg-signal',
  bad: 'bg-bad',
};
