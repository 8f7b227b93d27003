import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { at, textAt } from '../../json.ts';
import {
  addTokens,
  combine,
  growth,
  noTokens,
  plus,
  type TokensByModel,
  tokensAt,
  totalOf,
  withoutCached,
} from '../../tokens.ts';
import { type Total, totalBefore } from '../../totals.ts';
import type { ReaderContext } from '../../types.ts';
import { tail, usageSourceIn } from '../tail.ts';
import type { Meter } from '../types.ts';

const fields = {
  input: 'input_tokens',
  output: 'output_tokens',
  cacheRead: 'cached_input_tokens',
  cacheWrite: 'cache_write_input_tokens',
};

/** A session file lies under its local date. The thread's id begins with the time, which is within a day of it. */
export async function findSessionFile(sessions: string, threadId: string): Promise<string | undefined> {
  const startedAt = Number.parseInt(threadId.replace('-', '').slice(0, 12), 16) || Date.now();
  for (const days of [0, -1, 1]) {
    const date = new Date(startedAt + days * 86_400_000).toISOString().slice(0, 10);
    const folder = join(sessions, ...date.split('-'));
    const names = await readdir(folder).catch(() => []);
    const name = names.find((candidate) => candidate.endsWith(`-${threadId}.jsonl`));
    if (name) return join(folder, name);
  }
  return undefined;
}

const marker = 'token_usage"';

/** The first comes as a call ends, the second only after the tools that it asked for. */
const threadTotalIn = (record: object) =>
  withoutCached(
    tokensAt(
      at(record, 'payload.thread_token_usage') ?? at(record, 'payload.info.total_token_usage'),
      fields,
    ),
  );

export async function totalInSession(path: string): Promise<Total> {
  let total = noTokens;
  await tail(path, marker, (record) => {
    total = combine(total, threadTotalIn(record), Math.max);
  })();
  return { tokens: [['', total]] };
}

/** Stdout has a total only after a success. The session file has a running total after every call. */
export function meter({ runDir, earlier }: ReaderContext): Meter {
  const byModel: TokensByModel = new Map();
  let inFile = noTokens;
  let printed = noTokens;
  let model = '';
  let threadId = '';
  let readSession: (() => Promise<void>) | undefined;

  function readRecord(record: object): void {
    model = textAt(record, 'payload.model') || model;
    const added = growth(threadTotalIn(record), inFile);
    inFile = plus(inFile, added);
    addTokens(byModel, model, added);
  }

  return {
    read(event) {
      const type = textAt(event, 'type');
      if (type === 'thread.started' && !threadId) {
        threadId = textAt(event, 'thread_id');
        // Both totals are the thread's, with its earlier runs.
        inFile = totalOf(new Map(totalBefore(earlier, threadId).tokens));
      }
      if (type === 'turn.completed') printed = withoutCached(tokensAt(at(event, 'usage'), fields));
    },
    async poll() {
      if (!readSession && threadId) {
        const sessions = await usageSourceIn(runDir);
        const file = sessions && (await findSessionFile(sessions, threadId));
        if (file) readSession = tail(file, marker, readRecord);
      }
      await readSession?.();
    },
    usage() {
      const tokensByModel = new Map(byModel);
      addTokens(tokensByModel, model, growth(printed, inFile));
      return { tokensByModel };
    },
  };
}
