import { readFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { scratchFolder } from '../../files.ts';
import { at, countAt, entriesAt, parseObject, textAt } from '../../json.ts';
import { addTokens, fuller, type TokensByModel, tokensAt, withoutCached } from '../../tokens.ts';
import { type Total, tokensSince, totalBefore } from '../../totals.ts';
import type { ReaderContext, Tokens } from '../../types.ts';
import { tail, usageSourceIn } from '../tail.ts';
import type { Meter } from '../types.ts';

export const totalsFile = join(scratchFolder, 'usage.json');
export const spansFile = join(scratchFolder, 'spans.jsonl');

const fields = {
  input: 'inputTokens',
  output: 'outputTokens',
  cacheRead: 'cacheReadTokens',
  cacheWrite: 'cacheWriteTokens',
};
const spanFields = {
  input: 'gen_ai/usage/input_tokens',
  output: 'gen_ai/usage/output_tokens',
  cacheRead: 'gen_ai/usage/cache_read/input_tokens',
  cacheWrite: 'gen_ai/usage/cache_write/input_tokens',
};

function followSession(path: string, onCall: (model: string, tokens: Tokens, nanoCredits: number) => void) {
  return tail(path, '"session.usage_record"', (record) => {
    if (at(record, 'type') !== 'session.usage_record') return;
    const usage = at(record, 'data.usage');
    onCall(
      textAt(usage, 'model'),
      withoutCached(tokensAt(usage, fields)),
      countAt(usage, 'copilotUsage.totalNanoAiu'),
    );
  });
}

export async function totalInSession(path: string): Promise<Total> {
  const calls: TokensByModel = new Map();
  let nanoCredits = 0;
  await followSession(path, (model, tokens, spent) => {
    addTokens(calls, model, tokens);
    nanoCredits += spent;
  })();
  return { tokens: [...calls], credits: nanoCredits / 1e9 };
}

/** Stdout has no tokens. Each call is in the session's events, and the totals file is written at the exit. */
export function meter({ runDir, earlier }: ReaderContext): Meter {
  const calls: TokensByModel = new Map();
  const totals: TokensByModel = new Map();
  let nanoCreditsOfCalls = 0;
  let nanoCreditsInTotal = 0;
  let sessionId = '';
  let readSession: (() => Promise<void>) | undefined;

  function addCall(model: string, tokens: Tokens, nanoCredits: number): void {
    addTokens(calls, model, tokens);
    nanoCreditsOfCalls += nanoCredits;
  }

  const readSpans = tail(join(runDir, spansFile), '"chat"', (span) => {
    // The names of attributes have dots of their own.
    const named = entriesAt(span, 'attributes').map(([name, value]) => [name.replaceAll('.', '/'), value]);
    const attributes = Object.fromEntries(named);
    if (at(attributes, 'gen_ai/operation/name') !== 'chat') return;
    const model = textAt(attributes, 'gen_ai/response/model') || textAt(attributes, 'gen_ai/request/model');
    addCall(
      model,
      withoutCached(tokensAt(attributes, spanFields)),
      countAt(attributes, 'github/copilot/nano_aiu'),
    );
  });

  async function readTotals(): Promise<void> {
    const file = parseObject(await readFile(join(runDir, totalsFile), 'utf8').catch(() => ''));
    if (!file) return;
    totals.clear();
    for (const [model, metrics] of entriesAt(file, 'modelMetrics')) {
      addTokens(totals, model, withoutCached(tokensAt(at(metrics, 'usage'), fields)));
    }
    nanoCreditsInTotal = Math.max(nanoCreditsInTotal, countAt(file, 'totalNanoAiu'));
  }

  return {
    read(event) {
      if (at(event, 'type') !== 'session.usage_checkpoint') return;
      nanoCreditsInTotal = Math.max(nanoCreditsInTotal, countAt(event, 'data.totalNanoAiu'));
    },
    async poll() {
      if (!readSession) {
        const file = await usageSourceIn(runDir);
        readSession = file ? followSession(file, addCall) : readSpans;
        sessionId = file ? basename(dirname(file)) : '';
      }
      await readSession();
      await readTotals();
    },
    conversationId: () => sessionId,
    usage() {
      // The session's events and its totals include its earlier runs.
      const before = totalBefore(earlier, sessionId);
      // With a custom provider there are no credits, and the tokens are priced.
      const credits = Math.max(nanoCreditsOfCalls, nanoCreditsInTotal) / 1e9 - (before.credits ?? 0);
      return {
        tokensByModel: tokensSince(before, fuller(totals, calls)),
        credits: credits > 0 ? credits : undefined,
      };
    },
  };
}
