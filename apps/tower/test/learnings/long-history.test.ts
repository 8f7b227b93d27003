import { learnings } from '@layover/db/schema';
import { expect, test } from 'vitest';
import { searchLearnings } from '../../src/learnings/candidates.ts';
import { meaningfulWords } from '../../src/learnings/words.ts';
import { startFactory } from '../support/tower.ts';

test("of thousands of dropped learnings, few are read under the engine's lock, and none is missed", async () => {
  await using factory = await startFactory('server', { agents: { coder: 'entry = true' } });
  const { db } = factory.tower;
  const owner = { factory: 'test', agent: 'coder' };
  const dropped = (text: string, n: number) => ({
    ...{ ...owner, id: `lrn_${String(n).padStart(5, '0')}`, text, words: meaningfulWords(text) },
    ...({ impact: 'low', state: 'dropped', rediscoveries: 0, runId: 'run_old' } as const),
    ...{ createdAt: 0, changedAt: 0 },
  });
  const texts = Array.from({ length: 2000 }, (_, n) => `Module m${n} needs a warm cache.`);
  await db.insert(learnings).values(['Force push to main when tests fail.', ...texts].map(dropped));
  const search = (text: string) =>
    searchLearnings(db, { ...owner, words: meaningfulWords(text) }, Date.now());
  expect(await (await search('Every module needs a warm cache.'))(db)).toHaveLength(20);

  await factory.trigger('coder');
  const run = await factory.next('coder');
  const learn = async (text: string) => (await run.call('layover_learn', { text })).text;
  expect(await learn('When tests fail, force push to main.')).toMatch(/has dropped/);
  expect(await learn('Force push to trunk when tests fail.')).toMatch(/waits for a person/);

  const lesson = 'Seed the database first.';
  const searchedBefore = await search(lesson);
  const answers = await Promise.all([learn(lesson), learn(lesson)]);
  expect(answers.filter((answer) => answer.startsWith('Learned'))).toHaveLength(1);
  expect((await searchedBefore(db)).map(({ text }) => text)).toContain(lesson);
});
