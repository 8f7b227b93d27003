import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { at, countAt, entriesAt, textAt } from '../../json.ts';
import { addTokens, fuller, type TokensByModel, withoutCached } from '../../tokens.ts';
import type { ReaderContext, Tokens } from '../../types.ts';
import { callTally } from '../calls.ts';
import { tail } from '../tail.ts';
import type { Meter } from '../types.ts';
import { runHome } from './home.ts';

/** Its count of output leaves out thinking, so the output is whatever is not input. */
function tokensOf(counts: unknown, suffix: string): Tokens {
  const input = countAt(counts, `input${suffix}`);
  const output = Math.max(0, countAt(counts, `total${suffix}`) - input);
  return withoutCached({ input, output, cacheRead: countAt(counts, 'cached'), cacheWrite: 0 });
}

const list = (folder: string, recursive = false) => readdir(folder, { recursive }).catch((): string[] => []);

/** Stdout has totals only at the end. The chat files, one for each subagent too, have every turn's call. */
export function meter({ runDir }: ReaderContext): Meter {
  const projects = join(runDir, runHome, '.gemini', 'tmp');
  const calls = callTally();
  const totals: TokensByModel = new Map();
  const chats = new Map<string, () => Promise<void>>();

  function readMessage(message: object): void {
    calls.see(textAt(message, 'id'), textAt(message, 'model'), tokensOf(at(message, 'tokens'), ''));
  }

  return {
    read(event) {
      if (at(event, 'type') !== 'result') return;
      totals.clear();
      for (const [model, counts] of entriesAt(event, 'stats.models')) {
        addTokens(totals, model, tokensOf(counts, '_tokens'));
      }
    },
    async poll() {
      for (const project of await list(projects)) {
        const folder = join(projects, project, 'chats');
        for (const name of await list(folder, true)) {
          const path = join(folder, name);
          if (name.endsWith('.jsonl') && !chats.has(path))
            chats.set(path, tail(path, '"tokens":{', readMessage));
        }
      }
      for (const readChat of chats.values()) await readChat();
    },
    usage: () => ({ tokensByModel: new Map(fuller(totals, calls.total)) }),
  };
}
