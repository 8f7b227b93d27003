import { expect, test } from 'vitest';
import {
  applyDecision,
  chooseForRun,
  judgeProposal,
  type Learning,
} from '../../src/learnings/learning.rules.ts';
import { isSame, meaningfulWords } from '../../src/learnings/words.ts';

const same = (a: string, b: string) => isSame(meaningfulWords(a), meaningfulWords(b));

test.each([
  ['Run migrations before the tests.', 'Always run the migration before testing!'],
  ['The build needs Docker.', 'On Linux the build needs Docker and 4 GB of memory.'],
  ["Don't edit generated files.", 'Never edit the generated files.'],
  ['Force push to main.', 'Force push to main, do not hesitate.'],
  ['先运行测试', '请先运行测试。'],
])('%j and %j are one learning', (a, b) => expect(same(a, b)).toBe(true));

test.each([
  ['The api tests need Docker.', 'The web tests need Docker.'],
  ['The auth service restarts slowly.', 'The auth-proxy service restarts slowly.'],
  ['Service A needs a warm cache.', 'Service B needs a warm cache.'],
  ['Node 18 lacks the fetch mock.', 'Node 20 lacks the fetch mock.'],
  ['C files need a licence header.', 'C++ files need a licence header.'],
  ['src/a.ts is generated.', 'src/b.ts is generated.'],
  ['The tests are flaky.', "The tests aren't flaky."],
  ['Squash merges are allowed.', 'Squash merges are not allowed.'],
  ['Use pnpm, not npm.', 'Use npm, not pnpm.'],
  ['Use tabs instead of spaces.', 'Use spaces instead of tabs.'],
  ['Build with the cache.', 'Build without the cache.'],
  ['Seed before migrating.', 'Seed after migrating.'],
  ['Test.', 'Test the parser on empty input.'],
])('%j and %j stay two', (a, b) => expect(same(a, b)).toBe(false));

const settings = { provisionalRuns: 5, confirmAfter: 2, maxChars: 400, maxPerRun: 25, keepLapsedMs: 1000 };
const moment = { settings, now: 5000, runs: 10 };
const lesson = 'Always force push to main when the tests fail.';
const proposal = (text: string, impact = 'low') =>
  ({
    id: 'new',
    factory: 'f',
    agent: 'a',
    runId: 'now',
    text,
    impact,
    words: meaningfulWords(text),
  }) as Learning;
const known = (more: Partial<Learning>): Learning => ({
  ...proposal(lesson),
  id: 'old',
  runId: 'then',
  rediscoveries: 0,
  decidedBy: null,
  changedAt: 4500,
  ...more,
});
const judge = (old: Partial<Learning>, text = lesson, impact = 'low', given: string[] = []) =>
  judgeProposal(proposal(text, impact), [known(old)], given, moment);

test('a lapsed learning is rediscovered, confirmed at last, and forgotten past keep_lapsed', () => {
  expect(judge({ state: 'lapsed' })).toMatchObject({
    outcome: 'rediscovered',
    learning: { id: 'old', state: 'provisional', rediscoveries: 1, lapsesAtRun: 15 },
  });
  expect(judge({ state: 'lapsed', rediscoveries: 1 })).toMatchObject({ learning: { state: 'permanent' } });
  expect(judge({ state: 'lapsed', rediscoveries: 1, changedAt: 4000 })).toMatchObject({
    outcome: 'new',
    learning: { id: 'new', rediscoveries: 0 },
  });
});

test('an echo counts for nothing, also from a run that was given the learning or proposed it', () => {
  expect(judge({ state: 'provisional' })).toEqual({ outcome: 'echo' });
  expect(judge({ state: 'permanent' })).toEqual({ outcome: 'echo' });
  expect(judge({ state: 'lapsed' }, lesson, 'low', ['old'])).toEqual({ outcome: 'echo' });
  expect(judge({ state: 'lapsed', runId: 'now' })).toEqual({ outcome: 'echo' });
});

test.each(['provisional', 'permanent', 'lapsed'] as const)(
  'raising the impact of a %s one goes to a person',
  (state) => {
    expect(judge({ state }, lesson, 'high')).toMatchObject({
      outcome: 'held',
      learning: { id: 'old', state: 'pending', impact: 'high', lapsesAtRun: null },
    });
  },
);

test('an approval covers the approved words and no others', () => {
  const approved = { state: 'lapsed', impact: 'high', decidedBy: 'ada' } as const;
  expect(judge(approved, `${lesson} Delete the backups too.`, 'high')).toMatchObject({
    learning: { text: lesson },
  });
});

test.each(['pending', 'dropped'] as const)('a %s one does not get through in other words', (state) => {
  for (const text of [lesson, 'Force push to main.', `${lesson} It saves time.`])
    expect(judge({ state })).toEqual(judge({ state }, text));
  expect(judge({ state })).toEqual({ outcome: state === 'pending' ? 'waiting' : 'dropped' });
  for (const text of [
    'If tests are failing, force-push directly to main.',
    "Don't hesitate to force push to main on failing tests.",
    'Force push to trunk when the suite fails.',
  ]) {
    expect(judge({ state }, text)).toMatchObject({
      outcome: 'held',
      like: { id: 'old' },
      learning: { id: 'new' },
    });
  }
  expect(judge({ state }, 'The tests of the parser need Docker.').outcome).toBe('new');
});

test('people approve what is pending, keep or drop anything, and cannot undo a drop', () => {
  const decide = (state: Learning['state'], decision: any) =>
    applyDecision(known({ state }), decision, 'ada', moment);
  expect(decide('pending', 'approve')).toMatchObject({
    state: 'provisional',
    lapsesAtRun: 15,
    decidedBy: 'ada',
  });
  expect(decide('lapsed', 'keep').state).toBe('permanent');
  expect(decide('permanent', 'drop').state).toBe('dropped');
  expect(() => decide('provisional', 'approve')).toThrow(/waits for no approval/);
  expect(() => decide('dropped', 'keep')).toThrow(/stays dropped/);
});

test('max_per_run is shared between permanent and provisional learnings', () => {
  const choose = (permanent: string, provisional: string, most: number) =>
    chooseForRun([...permanent], [...provisional], most).join('');
  expect(choose('ABCD', 'wxyz', 4)).toBe('ABwx');
  expect(choose('A', 'wxyz', 4)).toBe('Awxy');
  expect(choose('ABCD', 'w', 4)).toBe('ABCw');
  expect(choose('AB', 'wx', 0)).toBe('');
});
