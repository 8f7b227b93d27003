import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commit, userGit } from '../workspaces/support.ts';
import { clis, onRecord, served } from './clis.ts';
import { agent, asked, realFactory } from './factory.ts';

const resident = (cli, more = '') => agent('keeper', cli, `entry = true\nresident = true\n${more}`);
const dollar = { input: 0, output: 66_667, cacheRead: 0, cacheWrite: 0, reasoning: 0 };

test.each(Object.keys(clis))(
  'a resident %s is booked 1, 2 and 3 dollars, and outlives its records',
  async (name) => {
    const cli = clis[name];
    const usage = [dollar];
    await using factory = await realFactory(name, () => ({
      toml: `${resident(cli)}[rates."${cli.model}"]\ninput_usd = 3\noutput_usd = 15`,
      usage,
      rules: [],
    }));
    await factory.serve();
    async function work(body, dollars) {
      usage[0] = { ...dollar, output: dollar.output * dollars };
      const from = factory.calls().length;
      const { state, runs, cost } = await factory.run('keeper', body);
      const calls = factory.calls().slice(from);
      expect(state).toBe('finished');
      expect(onRecord(runs)).toEqual(served(calls));
      return {
        usd: Number(cost.usd.toFixed(2)),
        remembers: calls.some((call) => asked(call, 'FIRST-WORDS')),
      };
    }
    const remembers = name !== 'gemini';

    expect(await work('FIRST-WORDS', 1)).toEqual({ usd: 1, remembers: true });
    expect(await work('Second.', 2)).toEqual({ usd: 2, remembers });
    expect(await work('Third.', 3)).toEqual({ usd: 3, remembers });

    for (const records of [
      '.claude/projects',
      '.codex/sessions',
      '.copilot/session-state',
      '.local/share/opencode',
    ])
      rmSync(join(factory.home, records), { recursive: true, force: true });
    expect(await work('Fourth.', 1)).toEqual({ usd: 1, remembers: false });
  },
);

test.each(['claude', 'codex', 'copilot'])(
  'a resident %s goes on in other trees and after a crash',
  async (name) => {
    const cli = clis[name];
    // The mock plays the step that the whole conversation has reached.
    const steps = [cli.shell('env | tee first.txt'), { text: 'Done.' }];
    await using factory = await realFactory(name, () => ({
      toml: `${resident(cli)}[pipelines.build]\nentry = "keeper"\nworkspace = "per-itinerary"`,
      files: { 'work/note.txt': 'note' },
      rules: [{ steps }],
    }));
    userGit(factory.work, 'init', '-qb', 'main');
    commit(factory.work, { 'note.txt': 'note' }, userGit);
    await factory.serve();
    const first = await factory.run('build', 'FIRST-WORDS');

    steps.splice(1, 1, cli.shell('touch second.txt'), { hang: true });
    const { itineraryId } = await factory.layover('trigger', 'build', 'Second.');
    // At once, while the CLI may still hold the record of its last call in memory.
    await expect.poll(() => factory.calls().some(({ hang }) => hang), { interval: 1 }).toBe(true);
    await factory.crash();
    steps.pop();
    await factory.serve();
    const second = await factory.quiet(itineraryId);
    const third = await factory.run('build', 'Third.');

    const calls = factory.calls();
    const runs = [first, second, third].flatMap(({ runs }) => runs);
    expect(runs.map(({ status }) => status)).toEqual(['succeeded', 'interrupted', 'succeeded']);
    expect(runs.map(({ tokens }) => tokens)).toEqual(
      [calls.slice(0, 2), calls.slice(2, 4), calls.slice(4)].map(served),
    );
    expect(asked(calls.at(-1), 'FIRST-WORDS')).toBe(true);
    expect(userGit(factory.work, 'ls-tree', '--name-only', `refs/layover/runs/${runs[1].id}`)).toBe(
      'note.txt\nsecond.txt',
    );
    if (name !== 'claude') return;
    const projects = join(factory.home, '.claude/projects');
    const records = readdirSync(projects, { recursive: true, encoding: 'utf8' }).filter((file) =>
      file.endsWith('.jsonl'),
    );
    const kept = records.map((file) => readFileSync(join(projects, file), 'utf8')).join('');
    expect(kept).toContain('LAYOVER_TOKEN=[masked]');
    expect(kept).not.toContain('dummy-model-key');
  },
);
