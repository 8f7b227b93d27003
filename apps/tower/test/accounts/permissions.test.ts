import { expect, test } from 'vitest';
import { createClient } from '../../src/api/client.ts';
import { appRouter } from '../../src/api/router.ts';
import { startFactory } from '../support/tower.ts';
import { permissions } from './permissions.ts';
import { codeOf, join, listen, tokenClient, twoPipelines } from './support.ts';

const ranks = ['anyone', 'viewer', 'operator', 'admin'];
const procedures = Object.entries<any>(appRouter._def.procedures);
const table = Object.fromEntries(
  Object.entries(permissions).flatMap(([router, entries]) =>
    Object.entries(entries).map(([name, entry]) => [`${router}.${name}`, entry]),
  ),
);

/** No procedure takes this input, so one that lets its caller in refuses it next, and changes nothing. */
async function attempt(api: any, path: string, type: string): Promise<string> {
  const procedure = path.split('.').reduce((parent, name) => parent[name], api);
  using stream = type === 'subscription' ? listen(procedure, 0) : undefined;
  const code = await (stream?.first() ?? codeOf(procedure[type === 'query' ? 'query' : 'mutate'](0)));
  return code === 'BAD_REQUEST' ? 'OK' : code;
}

test('every procedure has an entry in permissions.ts', () => {
  expect(Object.keys(table).sort()).toEqual(procedures.map(([path]) => path).sort());
  for (const entry of Object.values(table))
    expect(entry).toMatch(/^(anyone|admin|(viewer|operator)(\+limited)?)$/);
});

test('every procedure lets in exactly those whom its entry names', async () => {
  await using factory = await startFactory('server', twoPipelines);
  const { url } = factory.tower;
  await factory.trigger('build');
  const run = await factory.next('builder');
  const callers: { name: string; api: unknown; role?: string; limited?: boolean }[] = [
    { name: 'nobody', api: createClient({ url }) },
    { name: 'a run', api: createClient({ url, token: run.env.LAYOVER_TOKEN }) },
  ];
  for (const role of ['viewer', 'operator', 'admin'] as const) {
    const person = await join(factory, `${role}@example.com`, role);
    const whole = await tokenClient(person.api, url, { role });
    const limited = await tokenClient(person.api, url, { role, pipeline: 'build' });
    callers.push(
      { name: role, role, api: whole.api },
      { name: `limited ${role}`, role, api: limited.api, limited: true },
    );
  }

  const found: Record<string, string> = {};
  const expected: Record<string, string> = {};
  for (const [path, { _def }] of procedures) {
    const [least, forLimited] = (table[path] ?? 'admin').split('+');
    for (const { name, api, role, limited } of callers) {
      const allowed = ranks.indexOf(role ?? '') >= ranks.indexOf(least!) && (!limited || forLimited);
      const key = `${path} as ${name}`;
      expected[key] = least === 'anyone' || allowed ? 'OK' : role ? 'FORBIDDEN' : 'UNAUTHORIZED';
      found[key] = await attempt(api, path, _def.type);
    }
  }
  expect(found).toEqual(expected);
});
