import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { at, numberAt } from '../../json.ts';
import { nothing } from '../../totals.ts';
import { homeOf } from '../shared.ts';
import { tail } from '../tail.ts';
import type { ConversationRecord } from '../types.ts';
import { totalsIn } from './meter.ts';

/** It lies under the name of the folder in which it began, and the CLI finds it from any other. */
export const record: ConversationRecord = {
  async find(id, env) {
    const projects = join(env.CLAUDE_CONFIG_DIR ?? join(homeOf(env), '.claude'), 'projects');
    const folders = await readdir(projects).catch(() => []);
    return folders.map((folder) => join(projects, folder, `${id}.jsonl`)).find(existsSync);
  },
  async totalIn(path) {
    let total = nothing;
    await tail(path, '"cost-state"', (state) => {
      if (at(state, 'type') === 'cost-state')
        total = { tokens: [...totalsIn(state)], usd: numberAt(state, 'totalCostUSD') };
    })();
    return total;
  },
  mayBeMasked: true,
};
