import { formatDuration, formatMoney, toMicros } from '@layover/config/units';
import type { ItineraryView } from '../../api/client.ts';
import { paint } from '../output.ts';

export type RunView = ItineraryView['runs'][number];
export type FlightView = ItineraryView['flights'][number];

export const usd = (amount: number): string => formatMoney(toMicros(amount));

const costMarks = { reported: '', estimated: '~', unreported: '≥' };

/** An estimate is marked `~`, and a lower bound `≥`. */
export const cost = ({ usd: amount, source }: ItineraryView['cost']): string =>
  `${costMarks[source]}${usd(amount)}`;

export function costInWords(total: ItineraryView['cost']): string {
  const why = { reported: '', estimated: ' (estimated)', unreported: ' (a lower bound)' };
  return `${cost(total)}${why[total.source]}`;
}

export const span = (from: string, to: string | null): string =>
  formatDuration(Math.max(0, (to ? Date.parse(to) : Date.now()) - Date.parse(from)));

export function when(time: string): string {
  const ms = Date.parse(time) - Date.now();
  const [largest] = formatDuration(Math.ceil(Math.abs(ms) / 1000) * 1000).split(' ');
  return ms > 0 ? `in ${largest}` : `${largest} ago`;
}

function colourOf(state: string) {
  if (['finished', 'succeeded', 'success'].includes(state)) return 'green';
  if (['failed', 'failure', 'timed_out', 'stalled'].includes(state)) return 'red';
  if (['working', 'running', 'starting'].includes(state)) return 'cyan';
  return ['cancelled', 'steered', 'superseded'].includes(state) ? 'dim' : 'yellow';
}

export const state = (name: string, stream?: NodeJS.WriteStream): string =>
  paint(colourOf(name), name.replace('_', ' '), stream);

export const dim = (text: string): string => paint('dim', text);
export const bold = (text: string): string => paint('bold', text);

export const route = ({ from, to, kind }: FlightView): string => `${from ?? kind} → ${to}`;
