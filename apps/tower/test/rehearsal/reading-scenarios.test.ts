import { join } from 'node:path';
import { loadFactory } from '@layover/config';
import { expect, test } from 'vitest';
import { loadScenario, stepFor } from '../../src/rehearsal/scenario.ts';
import { routes, tomlOf } from '../support/tower.ts';
import { sandbox } from './support.ts';

const factory = tomlOf(
  { agents: { developer: 'entry = true', tester: '' }, rest: routes('developer -> tester') },
  '[runners.free]\ncommand = ["unused"]',
);

function load(text: string) {
  using box = sandbox({ 'layover.toml': factory, 's.toml': text });
  return loadScenario(join(box.dir, 's.toml'), loadFactory(join(box.dir, 'layover.toml')).definition!);
}

test('steps are counted by run, with a byte-order mark and CRLF too', () => {
  const text = '[[runs.developer]]\ntimes = 2\nusd = 1\n[[runs.developer]]\nsend = "tester"\n';
  const scenario = load(`\ufeff${text.replaceAll('\n', '\r\n')}`);
  expect(scenario).toEqual(load(text));
  expect([2, 3, 4].map((nth) => stepFor(scenario, 'developer', nth))).toEqual([
    { times: 2, usd: 1 },
    { send: [{ to: 'tester' }] },
    {},
  ]);
});

test.each([
  ['\n[[runs.testr]]', 2, 'has no agent "testr"', 'Did you mean "tester"?'],
  [
    '[[runs.tester]]\n[[runs.tester]]\nreprot = "Hi"',
    3,
    'runs.tester[2].reprot is not',
    'Did you mean "report"?',
  ],
  ['[runs.tester]', 1, 'has a wrong value', 'double brackets'],
  ['[[runs.tester]]\nusd = "$1"', 2, 'usd has a wrong value', 'without quotes or signs'],
  ['[[runs.tester]]\nusd = -1', 2, 'usd has a wrong value', 'from 0 to'],
  ['[[runs.tester]]\nwait = "5s"', 2, 'wait has a wrong value', 'from "1m" up'],
  ['[[runs.tester]]\nsend = "developer"', 2, 'No route leads', 'Add a route'],
  ['[[runs.developer]]\nsend = { to = "tester", key = "k" }', 2, 'does not spawn', 'Remove the key'],
  ['[[runs.tester]]\nhang = true\nexit = 1', 3, 'never exits', 'Remove hang or exit'],
  ['[[runs.tester]]\nreply = "Yes"', 2, 'not a known key', 'Move it to the top'],
  ['\nreply = Yes', 2, 'not valid TOML', 'Text needs quotes'],
])('%j is refused with its line, cause and fix', (text, line, cause, fix) => {
  for (const part of [`s.toml:${line}: error`, cause, fix]) expect(() => load(text)).toThrow(part);
});
