import type { CostFields, ErrorFields } from '@layover/config';
import type { Conversation } from '@layover/db/schema';
import type { Meter, Monitor } from '../clis/types.ts';
import { at, matches, shownAt } from '../json.ts';
import {
  addTokens,
  combine,
  noTokens,
  plus,
  sizeOf,
  type TokensByModel,
  tokensAt,
  totalOf,
} from '../tokens.ts';
import { nothing, type Total, tokensSince, totalBefore } from '../totals.ts';
import { excerpt, judgeModelError } from '../trouble.ts';
import type { Usage, Verdict } from '../types.ts';

const toNumber = (value: unknown): number =>
  typeof value === 'number' || (typeof value === 'string' && value.trim() !== '')
    ? Number(value)
    : Number.NaN;

function printedMeter(fields: CostFields): Meter {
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

function asTotal({ tokensByModel, usd, partialUsd }: Usage): Total | undefined {
  const dollars = partialUsd ?? (Number.isFinite(usd) ? usd : undefined);
  return dollars || tokensByModel.size > 0 ? { tokens: [...tokensByModel], usd: dollars } : undefined;
}

/** A figure that a total does not have, or has as 0, says nothing. */
function isBelow(total: Total, before: Total): boolean {
  const size = ({ tokens }: Total) => sizeOf(totalOf(new Map(tokens)));
  return (total.usd || Infinity) < (before.usd ?? 0) || (size(total) || Infinity) < size(before);
}

/** Reads the usage that a `cost` table describes. */
export function fieldMeter(fields: CostFields, earlier?: Conversation, idAt?: string): Meter {
  const printed = printedMeter(fields);
  if (fields.cumulative !== 'conversation' || !idAt) return printed;
  let id = '';
  let hasRestarted = false;
  const total = () => asTotal(printed.usage());
  return {
    read(event) {
      id = shownAt(event, idAt) || id;
      printed.read(event);
      // A total that has gone down has begun again, whatever the id says.
      hasRestarted ||= isBelow(total() ?? nothing, earlier?.total ?? nothing);
    },
    total,
    usage() {
      const before = hasRestarted ? nothing : totalBefore(earlier, id);
      const { tokensByModel, usd, partialUsd } = printed.usage();
      const added = (dollars?: number) => dollars && dollars - (before.usd ?? 0);
      return {
        tokensByModel: tokensSince(before, tokensByModel),
        usd: added(usd),
        partialUsd: added(partialUsd),
      };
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
