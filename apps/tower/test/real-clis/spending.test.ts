import { describe, expect, test } from 'vitest';
import { clis, onRecord, served } from './clis.ts';
import { agent, asked, realFactory } from './factory.ts';

const send = (to, body) => ({ tool: 'layover_send', args: { to, body } });
const status = { tool: 'layover_status' };

describe.each(Object.keys(clis))('%s', (name) => {
  const cli = clis[name];

  test('is cut off at the Fuel when its model loops for ever', async () => {
    const fuel = 1;
    // The bound holds for calls that take longer than a stop does, as real ones do.
    const loop = { ...status, delayMs: 2500 };
    await using factory = await realFactory(name, () => ({
      defaults: `fuel_usd = ${fuel}\naccess = "read-only"`,
      // With rates of its own, Claude Code gets no budget flag, and it is the Tower that stops every CLI.
      toml: `${agent('first', cli, 'entry = true')}${agent('second', cli)}
[[routes]]
from = "first"
to = "second"
[rates."${cli.model}"]
input_usd = 3
output_usd = 15`,
      // $0.15 a call, at those rates and at Claude's own.
      usage: [{ input: 5000, output: 9000, cacheRead: 0, cacheWrite: 0, reasoning: 0 }],
      rules: [
        { contains: 'ROLE-first', steps: [send('second', 'Join in.'), loop], repeat: true },
        { contains: 'ROLE-second', steps: [loop], repeat: true },
      ],
    }));

    const { state, runs, cost } = await factory.run('first', 'Begin.');

    const billed = factory.calls().filter(({ usage }) => usage);
    expect(state).toBe('halted');
    expect(runs.filter((run) => run.status === 'halted')).toHaveLength(2);
    expect(onRecord(runs)).toEqual(served(billed));
    expect(cost.usd).toBeCloseTo(billed.length * 0.15, 6);
    expect(cost.usd).toBeGreaterThanOrEqual(fuel);
    expect(cost.usd).toBeLessThanOrEqual(fuel + 2 * 0.15);
  });

  test('keeps its cost when steered, and its replacement knows what was sent', async () => {
    await using factory = await realFactory(name, () => ({
      defaults: 'access = "read-only"',
      toml: `${agent('first', cli, 'entry = true')}${agent('second', cli)}[[routes]]\nfrom = "first"\nto = "second"`,
      rules: [
        { contains: 'NEW-DIRECTION' },
        { contains: 'ROLE-first', steps: [send('second', 'ALREADY-SENT'), { hang: true }] },
        { contains: 'ROLE-second' },
      ],
    }));
    await factory.serve();
    const { itineraryId } = await factory.layover('trigger', 'first', 'Begin.');
    await expect.poll(() => factory.calls().some(({ hang }) => hang)).toBe(true);
    const [live] = (await factory.layover('show', itineraryId)).runs;

    await factory.layover('steer', live.id, 'NEW-DIRECTION');

    const { state, runs } = await factory.quiet(itineraryId);
    const [steered, replacement] = runs.filter((run) => run.agent === 'first');
    expect([state, steered.status, replacement.status]).toEqual(['finished', 'steered', 'succeeded']);
    expect(steered.tokens).toEqual(served(factory.calls().slice(0, 1)));
    expect(steered.cost.usd).toBeGreaterThan(0);
    expect(onRecord(runs)).toEqual(served(factory.calls()));
    const told = factory.calls().find((call) => asked(call, 'NEW-DIRECTION'));
    expect(asked(told, 'ALREADY-SENT')).toBe(true);
  });

  test('keeps its cost when the Tower is killed', async () => {
    await using factory = await realFactory(name, () => ({
      toml: agent('solo', cli, 'entry = true'),
      rules: [{ steps: [status, status, { hang: true }] }],
    }));
    await factory.serve();
    const { itineraryId } = await factory.layover('trigger', 'solo', 'Begin.');
    await expect.poll(() => factory.calls().some(({ hang }) => hang)).toBe(true);
    const shown = async () => (await factory.layover('show', itineraryId)).runs[0].tokens;
    await expect.poll(shown).toEqual(served(factory.calls()));

    await factory.crash();
    await factory.serve();

    const { runs } = await factory.quiet(itineraryId);
    expect(runs).toMatchObject([{ status: 'interrupted', tokens: served(factory.calls()) }]);
    expect(factory.filesHolding('"tokens":{"input":1200')).toEqual([]);
  });

  test('has no subagent that spends unseen', async () => {
    const finish =
      name === 'gemini' ? [{ tool: 'complete_task', args: { result: '{"response":"Done."}' } }] : [];
    await using factory = await realFactory(name, () => ({
      toml: agent('solo', cli, 'entry = true'),
      rules: [
        { contains: 'ROLE-solo', steps: [cli.delegate('SUBTASK')] },
        { contains: 'SUBTASK', steps: finish },
      ],
    }));
    const { runs } = await factory.run('solo', 'Begin.');
    const delegated = factory.calls().some((call) => !asked(call, 'ROLE-solo'));
    expect(delegated).toBe(name === 'copilot' || name === 'gemini');
    expect(onRecord(runs)).toEqual(served(factory.calls()));
  });
});

test.each(['default', 'opus', 'sonnet', 'haiku'])(
  "Claude Code's %s model is metered live at the price that it reports",
  async (model) => {
    const steps: object[] = [];
    await using factory = await realFactory('claude', () => ({
      toml: agent('solo', { model }, 'entry = true\naccess = "read-only"').replace('model = "default"', ''),
      usage: [{ input: 1000, output: 3000, cacheRead: 70_000, cacheWrite: 11_000, reasoning: 0 }],
      rules: [{ steps }],
    }));
    await factory.serve();
    const finished = await factory.run('solo', 'Answer at once.');

    steps.push(status, { hang: true });
    const { itineraryId } = await factory.layover('trigger', 'solo', 'Begin.');
    const live = async () => (await factory.layover('show', itineraryId)).runs[0];
    await expect.poll(async () => (await live()).tokens.output).toBe(3000);
    const { cost } = await live();

    expect([cost.source, finished.cost.source]).toEqual(['estimated', 'reported']);
    expect(cost.usd).toBeCloseTo(finished.cost.usd, 5);
  },
);

test('Claude Code stops itself at what is left of the Fuel, and its work is held', async () => {
  await using factory = await realFactory('claude', () => ({
    defaults: 'fuel_usd = 1',
    toml: agent('solo', clis.claude, 'entry = true'),
    usage: [{ input: 5000, output: 9000, cacheRead: 0, cacheWrite: 0, reasoning: 0 }],
    rules: [{ steps: [status], repeat: true }],
  }));
  const { state, cost } = await factory.run('solo', 'Begin.');
  expect([state, factory.calls().length, cost]).toMatchObject([
    'halted',
    7,
    { usd: 1.05, source: 'reported' },
  ]);
});
