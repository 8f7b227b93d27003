import { appendFileSync, chmodSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { startPostgres } from '@layover/db/testing/postgres';
import { startProxy } from '../../../../packages/db/test/fixtures/proxy.ts';
import { startCensus } from './census.ts';
import { mountDisk } from './disk.ts';
import { ChaosTower } from './tower.ts';

export type Kind = 'embedded' | 'server';

/** The rails are far away, so that all work is expected to finish. */
const factory = (command: string[]) => `
[layover]
name = "chaos"

[defaults]
access = "read-only"
max_hops = 500
max_runs = 1000
fuel_usd = 100
fuel_floor_usd = 0.001
max_recovery_attempts = 100
recovery_backoff = "0.1s"
stop_grace = "1s"
max_concurrent_runs = 6

[runners.scripted]
command = ${JSON.stringify(command)}
cost = { match = { type = "usage" }, usd = "usd", cumulative = false }

${['lead', 'left', 'right', 'last', 'long'].map((name) => `[agents.${name}]\ndescription = "${name}"\nprompt = "Work."\nentry = ${name === 'lead' || name === 'long'}`).join('\n')}

[[routes]]
from = "lead"
to = ["left", "right"]

[[routes]]
from = ["left", "right"]
to = "last"
join = "all"
`;

/** One Tower on the embedded database, or three on a Postgres server, each behind a proxy that can be cut. */
export async function createCluster(kind: Kind, bin: string, seed: number) {
  const folder = mkdtempSync(join(tmpdir(), 'layover-chaos-'));
  // Postgres runs as another user.
  chmodSync(folder, 0o755);
  const [diskDir, factoryDir] = [join(folder, 'disk'), join(folder, 'factory')];
  for (const dir of [diskDir, factoryDir]) mkdirSync(dir);
  const disk = process.getuid?.() === 0 ? mountDisk(diskDir) : undefined;
  const config = join(factoryDir, 'layover.toml');
  writeFileSync(config, factory([process.execPath, join(bin, 'agent.mjs'), folder, '{name}', String(seed)]));
  const journal = join(folder, 'journal');
  writeFileSync(journal, '');

  const postgres = kind === 'server' ? await startPostgres({}, diskDir) : undefined;
  const proxies = postgres ? await Promise.all([0, 1, 2].map(() => startProxy(postgres.url))) : [];
  const towers = Array.from({ length: proxies.length || 1 }, (_, index) => {
    const [dataDir, logFile] = [join(diskDir, `tower-${index}`), join(folder, `tower-${index}.log`)];
    return new ChaosTower({ bin, config, dataDir, logFile, databaseUrl: proxies[index]?.url });
  });
  return {
    kind,
    folder,
    disk,
    postgres,
    proxies,
    towers,
    census: startCensus(basename(folder)),
    note: (entry: object) => appendFileSync(journal, `${JSON.stringify({ ...entry, at: Date.now() })}\n`),
    journal: (): any[] =>
      readFileSync(journal, 'utf8')
        .split('\n')
        .slice(0, -1)
        .map((line) => JSON.parse(line)),
  };
}

export type Cluster = Awaited<ReturnType<typeof createCluster>>;
