import { type Micros, toUsd } from '@layover/config';
import type { CostSource } from '../engine/state.ts';

export function iso(ms: number): string;
export function iso(ms: number | null): string | null;
export function iso(ms: number | null): string | null {
  return ms === null ? null : new Date(ms).toISOString();
}

/** With the source `unreported`, `usd` is a lower bound. */
export const costView = (micros: Micros, source: CostSource) => ({ usd: toUsd(micros), source });
