import type { CostFields, ErrorFields } from '@layover/config';
import type { Meter, Monitor } from '../clis/types.ts';
import { at, matches, shownAt } from '../json.ts';
import { addTokens, combine, noTokens, plus, sizeOf, type TokensByModel, tokensAt } from '../tokens.ts';
import { excerpt, judgeModelError } from '../trouble.ts';
import type { Verdict } from '../types.ts';

const toNumber = (value: unknown): number =>
  typeof value === 'number' || (typeof value === 'string' && value.trim() !== '')
    ? Number(value)
    : Number.NaN;

/** Reads the usage that a `cost` table describes. */
export function fieldMeter(fields: CostFields): Meter {
  const { cumulative } = fields;
  let tokens = noTokens;
  let dollars: number | undefined;
  let sawBadFigure = false;
  let sawUnpricedTokens = false;
  return {
    read(event) {
      if (!matches(event, fields.match)) return;
      const counted = tokensAt(event, fields);
      tokens = cumulative ? combine(tokens, counted, Math.max) : plus(tokens, counted);
      const printed = fields.usd === undefined ? undefined : at(event, fields.usd);
      if (printed === undefined) {
        sawUnpricedTokens ||= sizeOf(counted) > 0;
        return;
      }
      const usd = toNumber(printed);
      if (!(usd >= 0 && Number.isFinite(usd))) sawBadFigure = true;
      else if (!cumulative) dollars = (dollars ?? 0) + usd;
      else {
        // A running total makes good whatever came before it, and cannot take back what was spent.
        dollars = Math.max(dollars ?? 0, usd);
        sawBadFigure = false;
        sawUnpricedTokens = false;
      }
    },
    usage() {
      const tokensByModel: TokensByModel = new Map();
      addTokens(tokensByModel, '', tokens);
      if (sawBadFigure) return { tokensByModel, usd: Number.NaN, partialUsd: dollars };
      return sawUnpricedTokens ? { tokensByModel, partialUsd: dollars } : { tokensByModel, usd: dollars };
    },
  };
}

/** Reads the errors that a `provider_errors` table describes. */
export function fieldMonitor({ failed, carriedOn, requestId }: ErrorFields): Monitor {
  let failure: Verdict | undefined;
  return {
    read(event) {
      if (failed.some((fields) => matches(event, fields))) {
        const message = shownAt({ event }, 'event');
        const status = /"(?:status|code|status_?code)":"?([45]\d\d)\b/i.exec(message)?.[1];
        const judged = judgeModelError({ message, status: status ? Number(status) : undefined });
        // The table says that this is the service's error, so one of no known kind is an outage.
        const verdict = judged.kind === 'failed' ? judgeModelError({ message, status: 503 }) : judged;
        const id = requestId && shownAt(event, requestId);
        failure = id ? { ...verdict, detail: `${verdict.detail} Request id: ${excerpt(id)}` } : verdict;
      } else if (carriedOn.some((fields) => matches(event, fields))) failure = undefined;
    },
    finished: () => false,
    // With no sign of recovery to look for, a clean exit is that sign.
    trouble: (exit) => (exit.code === 0 && carriedOn.length === 0 ? undefined : failure),
  };
}
