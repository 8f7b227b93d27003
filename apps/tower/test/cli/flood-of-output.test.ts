import { execFileSync } from 'node:child_process';
import { closeSync, openSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describeEachDatabase } from '@layover/db/testing';
import { findPostgres } from '@layover/db/testing/postgres';
import { expect, test } from 'vitest';
import { createProject } from '../support/cli.ts';
import { routes } from '../support/tower.ts';

const agent = fileURLToPath(new URL('../fixtures/flood.mjs', import.meta.url));
const key = 'key-6f1c2a9be07d4853a1c4';

const memoryMb = (pid: number, field: string) =>
  (Number(new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))![1]) * 1024) /
  1e6;

const filesIn = (dir: string) =>
  readdirSync(dir, { recursive: true, encoding: 'utf8' })
    .map((name) => join(dir, name))
    .filter((path) => statSync(path).isFile());

describeEachDatabase('a run that prints 1 GB', (kind) => {
  // Only Linux can reset and read another process's peak memory.
  test.runIf(process.platform === 'linux')(
    'costs little memory, is costed, and leaks no secret',
    { timeout: 900_000 },
    async () => {
      await using project = await createProject(kind, {
        agents: { flood: 'entry = true\nrunner = "flood"\nenv_from = "API_KEY"', reader: 'runner = "echo"' },
        rest: `${routes('flood -> reader')}
[runners.flood]
command = ${JSON.stringify([process.execPath, agent, '{dir}/token'])}
cost = { match = { type = "usage" }, usd = "usd", cumulative = false }
[runners.echo]
command = ["cat"]
cost = "none"`,
      });
      const tower = await project.serve([], { env: { API_KEY: key, LAYOVER_LOG_LEVEL: 'trace' } });
      await project.json('status');
      writeFileSync(`/proc/${tower.pid}/clear_refs`, '5');
      const before = memoryMb(tower.pid, 'VmRSS');
      const began = performance.now();
      const itinerary = await project.json('trigger', 'flood', 'go', '--wait');
      const growth = memoryMb(tower.pid, 'VmHWM') - before;
      console.log(
        `${kind}: ${before.toFixed(0)} MB + ${growth.toFixed(0)} MB, ${((performance.now() - began) / 1000).toFixed(1)} s`,
      );
      expect(growth).toBeLessThan(100);
      expect(itinerary.cost).toEqual({ usd: 0.75, source: 'reported' });
      expect(itinerary.runs).toMatchObject([{ status: 'succeeded', attempt: 1 }, { status: 'succeeded' }]);

      // A heap of half the transcript's size shows that `logs` streams it.
      const printed = join(project.dir, 'printed');
      const stdout = openSync(printed, 'w');
      const env = { NODE_OPTIONS: '--max-old-space-size=64' };
      expect(await project.start(['logs', itinerary.runs[0].id], { stdout, env }).done).toMatchObject({
        code: 0,
      });
      closeSync(stdout);
      const transcript = readFileSync(printed);
      expect(transcript.length).toBeGreaterThan(100e6);
      expect(
        ['were dropped here', '"usd":0.5', '"usd":0.25', '\0'].map((text) => transcript.includes(text)),
      ).toEqual([true, true, false, false]);

      await project.json('stop');
      const { stdout: log, stderr } = await tower.done;
      writeFileSync(join(project.dataDir, 'seen'), log + stderr + JSON.stringify(itinerary));
      const { url } = project.database;
      const dump = join(project.dataDir, 'dump');
      if (url) execFileSync(join(findPostgres()!, 'pg_dump'), ['--file', dump, url]);
      const token = readFileSync(join(project.dir, 'token'), 'utf8');
      // A dump gives bytes in hex.
      const traces = [token, key]
        .map((secret) => secret.slice(9))
        .flatMap((part) => [part, Buffer.from(part).toString('hex')]);
      const leaks = [printed, ...filesIn(project.dataDir)].filter((path) => {
        const content = readFileSync(path);
        return traces.some((trace) => content.includes(trace));
      });
      expect(leaks).toEqual([]);
    },
  );
});
