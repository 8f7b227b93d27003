import { Badge, Dot, type Tone } from '@layover/ui';
import type { Flight, Itinerary, Outputs, Run, Version } from '@/api/types.ts';
import { Sentence, withoutCommand } from './sentence.tsx';

type Learning = Outputs['learnings']['list']['items'][number];
type AnyState = Itinerary['state'] | Run['status'] | Flight['state'] | Version['state'] | Learning['state'];

export const states: Record<AnyState, [label: string, tone: Tone]> = {
  working: ['Working', 'live'],
  starting: ['Starting', 'live'],
  running: ['Running', 'live'],
  finished: ['Finished', 'good'],
  succeeded: ['Succeeded', 'good'],
  failed: ['Failed', 'bad'],
  timed_out: ['Timed out', 'bad'],
  stalled: ['Stalled', 'bad'],
  interrupted: ['Interrupted', 'warn'],
  halted: ['Halted', 'warn'],
  awaiting_human: ['Needs you', 'warn'],
  cancelled: ['Cancelled', 'plain'],
  steered: ['Steered', 'plain'],
  queued: ['Queued', 'plain'],
  held: ['Held', 'warn'],
  parked: ['Parked', 'plain'],
  waiting: ['Waiting', 'plain'],
  delivered: ['Delivered', 'good'],
  superseded: ['Superseded', 'plain'],
  active: ['Active', 'good'],
  former: ['Former', 'plain'],
  proposed: ['Proposed', 'warn'],
  rejected: ['Rejected', 'plain'],
  pending: ['Pending', 'warn'],
  provisional: ['Provisional', 'plain'],
  permanent: ['Permanent', 'good'],
  lapsed: ['Lapsed', 'plain'],
  dropped: ['Dropped', 'plain'],
};

export const toneOf = (state: AnyState) => states[state][1];

export function State({ of }: { of: AnyState }) {
  const [label, tone] = states[of];
  return (
    <Badge tone={tone}>
      <Dot tone={tone} />
      {label}
    </Badge>
  );
}

/** A state and its reason, unless the reason only repeats it. */
export function Standing({ state, detail }: { state: AnyState; detail: string }) {
  return (
    <>
      <State of={state} />{' '}
      <span className="ml-1">
        {detail !== `${states[state][0]}.` && <Sentence>{withoutCommand(detail)}</Sentence>}
      </span>
    </>
  );
}
