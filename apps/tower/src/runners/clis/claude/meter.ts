import { at, entriesAt, numberAt, textAt } from '../../json.ts';
import { addTokens, fuller, sizeOf, type TokensByModel, tokensAt, totalOf } from '../../tokens.ts';
import { nothing, tokensSince, totalBefore } from '../../totals.ts';
import type { ReaderContext } from '../../types.ts';
import { callTally } from '../calls.ts';
import type { Meter } from '../types.ts';

const callFields = {
  input: 'input_tokens',
  output: 'output_tokens',
  cacheRead: 'cache_read_input_tokens',
  cacheWrite: 'cache_creation_input_tokens',
};
const totalFields = {
  input: 'inputTokens',
  output: 'outputTokens',
  cacheRead: 'cacheReadInputTokens',
  cacheWrite: 'cacheCreationInputTokens',
};

export function totalsIn(event: object): TokensByModel {
  const totals: TokensByModel = new Map();
  for (const [model, used] of entriesAt(event, 'modelUsage'))
    addTokens(totals, model, tokensAt(used, totalFields));
  return totals;
}

const count = (byModel: TokensByModel) => sizeOf(totalOf(byModel));

/** The last `result` has the totals so far. Calls streamed since then are added to it. */
export function meter({ earlier }: ReaderContext): Meter {
  const streamed = callTally();
  let streamingId = '';
  let totals: TokensByModel = new Map();
  let printedUsd: number | undefined;
  let guessed = false;
  let spentSinceResult = false;

  function see(id: string, message: unknown): void {
    const tokens = tokensAt(at(message, 'usage'), callFields);
    const { model, added } = streamed.see(id, textAt(message, 'model'), tokens);
    addTokens(totals, model, added);
    spentSinceResult ||= sizeOf(added) > 0;
  }

  function seeResult(event: object): void {
    const printed = totalsIn(event);
    const carried = totalBefore(earlier, textAt(event, 'session_id'));
    // A result with no room for the earlier runs has left them out.
    const isShare =
      count(printed) <= count(streamed.total) || count(printed) < count(new Map(carried.tokens));
    const before = isShare ? nothing : carried;
    totals = tokensSince(before, printed);
    printedUsd = numberAt(event, 'total_cost_usd');
    printedUsd &&= printedUsd - (before.usd ?? 0);
    guessed = entriesAt(event, 'modelUsage').some(
      ([model, used]) => totals.has(model) && at(used, 'costBasis') === 'unknown',
    );
    spentSinceResult = false;
  }

  return {
    read(event) {
      const type = textAt(event, 'event.type') || textAt(event, 'type');
      if (type === 'result') seeResult(event);
      if (type === 'assistant') see(textAt(event, 'message.id'), at(event, 'message'));
      if (type === 'message_delta') see(textAt(event, 'api_message_id') || streamingId, at(event, 'event'));
      if (type === 'message_start') {
        streamingId = textAt(event, 'event.message.id');
        see(streamingId, at(event, 'event.message'));
      }
    },
    usage() {
      // A result leaves out a call that was cut off, whose input is billed all the same.
      const fullest = fuller(totals, streamed.total);
      const tokensByModel = new Map(fullest);
      const coversAll = !spentSinceResult && fullest === totals;
      if (guessed) return { tokensByModel, guessedUsd: coversAll ? printedUsd : undefined };
      return coversAll ? { tokensByModel, usd: printedUsd } : { tokensByModel, partialUsd: printedUsd };
    },
  };
}
