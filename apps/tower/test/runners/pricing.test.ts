import { expect, test } from 'vitest';
import { priceUsage } from '../../src/money/price.ts';
import { factory, tokens } from './support.ts';

const rates = `[rates.own]
input_usd = 1
output_usd = 10
cache_read_usd = 0.1
cache_write_usd = 2
[rates.local]
input_usd = 0
output_usd = 0
[rates.claude-haiku-4-5]
input_usd = 7
output_usd = 7
[copilot]
usd_per_credit = 0.02`;

async function price(byModel, figures = {}, { runner = 'cli = "codex"', model = 'other' } = {}) {
  const usage = { tokensByModel: new Map<string, any>(Object.entries(byModel)), ...figures };
  const { source, micros, metered } = await priceUsage(usage, factory(runner, `model = "${model}"`, rates));
  return [source, micros, metered];
}

// $3.10 at the rates of `own`.
const used = { own: tokens(1e6, 1e4, 1e7, 5e5) };

test.each([
  ['a believable report', used, { usd: 1.5 }, ['reported', 1_500_000, 1_500_000]],
  ['a tenth of the estimate', used, { usd: 0.31 }, ['reported', 310_000, 310_000]],
  ['under a tenth', used, { usd: 0.3 }, ['unreported', 0, 3_100_000]],
  ['$0 beside tokens', used, { usd: 0 }, ['unreported', 0, 3_100_000]],
  ['a negative figure', used, { usd: -1 }, ['unreported', 0, 3_100_000]],
  ['NaN', used, { usd: Number.NaN, partialUsd: 9 }, ['unreported', 0, 9_000_000]],
  ['infinity', used, { usd: Number.POSITIVE_INFINITY }, ['unreported', 0, 3_100_000]],
  ['a figure too large for an integer', used, { usd: 1e300 }, ['unreported', 0, 3_100_000]],
  ['tokens alone', used, {}, ['estimated', 3_100_000, 3_100_000]],
  ['credits', used, { credits: 100 }, ['reported', 2_000_000, 2_000_000]],
  ['dollars alone', {}, { usd: 0.25 }, ['reported', 250_000, 250_000]],
  ['$0 and no tokens', {}, { usd: 0 }, ['reported', 0, 0]],
  ['nothing', {}, {}, ['unreported', 0, 0]],
  ['a model with no price', { ...used, mystery: tokens(1e6, 1e6) }, {}, ['unreported', 0, 93_100_000]],
  ['$0 for a model with no price', { mystery: tokens(1e6) }, { usd: 0 }, ['unreported', 0, 15_000_000]],
  [
    'a report for a model with no price',
    { mystery: tokens(1e6) },
    { usd: 0.1 },
    ['reported', 100_000, 100_000],
  ],
  ["the CLI's guess", { mystery: tokens(1e6) }, { guessedUsd: 4 }, ['estimated', 4_000_000, 4_000_000]],
  ['a guess beside rates', used, { guessedUsd: 40 }, ['estimated', 3_100_000, 3_100_000]],
  ['a model that rates call free', { local: tokens(1e6) }, { usd: 0 }, ['estimated', 0, 0]],
  ['rates before the library', { 'claude-haiku-4-5-20251001': tokens(1e6) }, {}, ['estimated', 7e6, 7e6]],
])('%s', async (_, byModel, figures, expected) => {
  expect(await price(byModel, figures)).toEqual(expected);
});

test.each([
  'claude-sonnet-4-5',
  'anthropic/claude-sonnet-4-5',
  'claude-sonnet-4.5',
  'proxy/claude-sonnet-4-5[1m]',
])('the library prices %s as Claude Code does, however many calls are summed', async (model) => {
  expect(await price({ [model]: tokens(2500, 75, 1300, 120) })).toEqual(['estimated', 9465, 9465]);
  expect(await price({ [model]: tokens(2_500_000, 75_000, 1_300_000, 120_000) })).toEqual([
    'estimated',
    9_465_000,
    9_465_000,
  ]);
});

test('a free runner costs nothing, whatever it prints', async () => {
  expect(await price(used, { usd: 5 }, { runner: 'command = ["go"]\ncost = "none"' })).toEqual([
    'reported',
    0,
    0,
  ]);
});

test.each(['', 'own-as-the-gateway-calls-it'])(
  "tokens under the name '%s' are the agent's model's",
  async (name) => {
    expect(await price({ [name]: used.own }, {}, { model: 'own' })).toEqual([
      'estimated',
      3_100_000,
      3_100_000,
    ]);
  },
);
