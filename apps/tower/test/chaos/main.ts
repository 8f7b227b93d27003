import { rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { inspect, parseArgs } from 'node:util';
import { addCounts } from '../../../../scripts/test-counts.mjs';
import { check } from './check.ts';
import { createCluster, type Kind } from './cluster.ts';
import { injectFaults } from './faults.ts';
import { seededRandom } from './random.ts';
import { measureRecovery } from './recovery-times.ts';
import { letWorkEnd, startWorkload } from './workload.ts';

const { values: options } = parseArgs({
  options: {
    short: { type: 'boolean' },
    seed: { type: 'string', default: '1' },
    embedded: { type: 'string' },
    server: { type: 'string' },
  },
});
const faultCounts: Record<Kind, number> = {
  embedded: Number(options.embedded ?? (options.short ? 16 : 250)),
  server: Number(options.server ?? (options.short ? 30 : 750)),
};

const printAll = (entries: Iterable<[string, unknown]>) => {
  for (const [name, value] of entries) console.log(`  ${String(value).padStart(9)}  ${name}`);
};

async function runOn(kind: Kind): Promise<boolean[]> {
  const cluster = await createCluster(
    kind,
    fileURLToPath(new URL('.', import.meta.url)),
    Number(options.seed),
  );
  const { towers, postgres, disk, folder } = cluster;
  const random = (purpose: string) => seededRandom(`${options.seed} ${kind} ${purpose}`);
  if (!disk) console.log('Only root can mount a disk to fill, so there are NO full-disk faults in this run.');
  let held = [false];
  let stopWorkload = async () => {};
  try {
    await Promise.all(towers.map((tower) => tower.start()));
    const times = await measureRecovery(cluster, options.short ? 1 : 5);
    stopWorkload = startWorkload(cluster, random('workload'));
    const injected = await injectFaults(cluster, faultCounts[kind], random('faults'), (done) => {
      if (done % 50 === 0) console.log(`${kind}: ${done} of ${faultCounts[kind]} faults`);
    });
    await stopWorkload();
    await letWorkEnd(cluster);
    const stillAlive = cluster.census.stop();
    await Promise.all(towers.map((tower) => tower.end('SIGTERM')));

    const { faultsByPromise, figures } = await check(cluster, stillAlive);
    console.log(`\n${kind}, seed ${options.seed}: ${faultCounts[kind]} faults`);
    printAll([...injected].sort());
    printAll(Object.entries({ ...figures, ...times }));
    held = Object.entries(faultsByPromise).map(([promise, breaches]) => {
      console.log(
        breaches.length === 0
          ? `  ok      ${promise}`
          : `  BROKEN  ${promise} (${breaches.length}): ${inspect(breaches.slice(0, 3))}`,
      );
      return breaches.length === 0;
    });
  } catch (error) {
    console.error(`${kind}:`, error);
  } finally {
    await stopWorkload();
    cluster.census.stop();
    await Promise.all(towers.map((tower) => tower.end('SIGKILL')));
    await postgres?.[Symbol.asyncDispose]();
    disk?.unmount();
  }
  if (held.every(Boolean)) rmSync(folder, { recursive: true });
  else console.log(`The journal and the Towers' logs are in ${folder}.`);
  return disk || !process.env.CI ? held : [...held, false];
}

const kinds = (['embedded', 'server'] as const).filter((kind) => faultCounts[kind] > 0);
const results = (await Promise.all(kinds.map(runOn))).flat();
const failed = results.filter((held) => !held).length;
addCounts(results.length - failed, failed);
process.exit(failed > 0 ? 1 : 0);
