import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { readSource } from '@layover/config';
import { createTestDatabase, type DatabaseKind } from '@layover/db/testing';
import { pino } from 'pino';
import { expect } from 'vitest';
import { createClient } from '../../src/api/client.ts';
import { type RunningTower, startTower, type TowerOptions } from '../../src/tower.ts';
import { startPuppets } from './puppets.ts';

export interface FactorySketch {
  /** Each agent's own TOML lines, by name. They are free, read-only puppets unless they say otherwise. */
  agents: Record<string, string>;
  /** Lines for `[defaults]`. */
  defaults?: string;
  /** Lines for `[layover]`. */
  layover?: string;
  /** The rest of the file: routes, pipelines, the Reserve. */
  rest?: string;
  files?: Record<string, string>;
}

export function tomlOf(
  { agents, defaults = '', layover = '', rest = '' }: FactorySketch,
  runners: string,
): string {
  const unless = (lines: string, key: string, value: string) =>
    new RegExp(`^\\s*${key}\\w* =`, 'm').test(lines) ? lines : `${lines}\n${key} = "${value}"`;
  const tables = Object.entries(agents).map(
    ([name, lines]) =>
      `[agents.${name}]\n${unless('', 'description', name)}\n${/^\s*prompt/m.test(lines) ? '' : `prompt = "Act as ${name}."`}\n${lines}`,
  );
  const allDefaults = unless(unless(defaults, 'runner', 'free'), 'access', 'read-only');
  return [
    `[layover]\n${unless(layover, 'name', 'test')}`,
    `[defaults]\n${allDefaults}`,
    runners,
    ...tables,
    rest,
  ].join('\n\n');
}

/** Routes, each as `'a -> b'` or `'a,b -> c'`, followed by any of its other keys: `'a,b -> c; join = "all"'`. */
export const routes = (...specs: string[]): string =>
  specs
    .map((spec) => {
      const [edge, ...keys] = spec.split(';').map((part) => part.trim());
      const [from, to] = edge!.split('->').map((side) => JSON.stringify(side.trim().split(',')));
      return ['[[routes]]', `from = ${from}`, `to = ${to}`, ...keys, ''].join('\n');
    })
    .join('\n');

/** A real Tower in this process, on a fresh database, with puppets for agents. Dispose of it with `await using`. */
export async function startFactory(
  kind: DatabaseKind,
  sketch: FactorySketch,
  options: Partial<TowerOptions> = {},
) {
  const database = await createTestDatabase(kind);
  const puppets = await startPuppets();
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'layover-factory-')));
  const config = join(dir, 'layover.toml');
  const logs: any[] = [];
  const log = pino({}, { write: (line: string) => logs.push(JSON.parse(line)) });
  const towers: RunningTower[] = [];

  function write(next: FactorySketch) {
    for (const [name, text] of Object.entries({
      ...next.files,
      'layover.toml': tomlOf(next, puppets.runners),
    })) {
      mkdirSync(dirname(join(dir, name)), { recursive: true });
      writeFileSync(join(dir, name), text);
    }
    return readSource(config);
  }

  async function start(more: Partial<TowerOptions>) {
    const tower = await startTower({
      dataDir: database.dataDir,
      databaseUrl: database.url,
      address: '127.0.0.1:0',
      log,
      // Tests use the pids that puppets report, which under confinement are a sandbox's own.
      confine: false,
      ...options,
      ...more,
    });
    towers.push(tower);
    return { tower, api: createClient({ url: tower.url, token: tower.localToken }) };
  }

  const factory = {
    ...(await start({ factory: { source: write(sketch) } })),
    dir,
    config,
    database,
    logs,
    puppets,
    next: puppets.next,
    trigger: async (name: string, body = 'go', more: object = {}) =>
      (await factory.api.itineraries.trigger.mutate({ name, body, ...more })).itineraryId,
    show: (id: string) => factory.api.itineraries.show.query({ id }),
    /** All but the items about versions, one of which every push raises. */
    inbox: async () => (await factory.api.inbox.list.query()).items.filter(({ kind }) => kind !== 'version'),
    push: (next: FactorySketch) => factory.api.factories.push.mutate({ source: write(next) }),
    /** The itinerary, once it is no longer `working`. */
    async quiet(id: string) {
      await expect.poll(async () => (await factory.show(id)).state).not.toBe('working');
      return factory.show(id);
    },
    /** The run, once it has been settled. */
    async settled({ id }: { id: string }) {
      await expect.poll(async () => (await factory.api.runs.show.query({ id })).endedAt).not.toBeNull();
      return factory.api.runs.show.query({ id });
    },
    /** Cuts the Tower's runs off, and starts it again on the same data. */
    async restart(more: Partial<TowerOptions> = {}) {
      await factory.tower.stop({ now: true });
      Object.assign(factory, await start(more));
    },
    /** One more Tower on the same Postgres server, with a data folder of its own. */
    addTower: (more: Partial<TowerOptions> = {}) =>
      start({ dataDir: join(dir, `tower-${towers.length}`), ...more }),
    async [Symbol.asyncDispose]() {
      const stopped = Promise.all(towers.map((tower) => tower.stop({ now: true })));
      puppets.close();
      await stopped;
      await database[Symbol.asyncDispose]();
      rmSync(dir, { recursive: true, force: true });
      expect(logs.filter(({ level }) => level >= 50)).toEqual([]);
    },
  };
  return factory;
}

export type TestFactory = Awaited<ReturnType<typeof startFactory>>;
