import { describeEachDatabase } from '@layover/db/testing';
import { expect, test } from 'vitest';
import { startFactory } from '../support/tower.ts';

describeEachDatabase('searching itineraries', (kind) => {
  test('finds any part of a title, or an id, among new and old ones alike', async () => {
    await using factory = await startFactory(kind, { agents: { writer: 'entry = true' } });
    factory.tower.supervisor.takesRuns = false;
    const odd = ['Mend the ZEPPELIN', '100% of "a_b\\c", {NULL}', '修复登录页面 🎈', 'abc bcd'];
    const chores = Array.from({ length: 12 }, (_, n) => `Chore ${n}`);
    const ids = [];
    for (const title of [...odd, ...chores]) ids.push(await factory.trigger('writer', title));

    async function found(search: string) {
      const titles = [];
      let cursor: string | null = null;
      do {
        const page = await factory.api.itineraries.list.query({ search, cursor, limit: 1 });
        titles.push(...page.items.map(({ title }) => title));
        cursor = page.nextCursor;
      } while (cursor);
      return titles;
    }
    for (const search of ['he zeppel', 'Z', ids[0]]) expect(await found(search)).toEqual([odd[0]]);
    for (const search of ['%', '"a_b\\c", {null']) expect(await found(search)).toEqual([odd[1]]);
    for (const search of ['登录页', '面 🎈']) expect(await found(search)).toEqual([odd[2]]);
    for (const search of ['abcd', 'Ch_re']) expect(await found(search)).toEqual([]);
    expect(await found('chore')).toEqual(chores.toReversed());
  });
});
