import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { newFolder, until } from './bench.ts';
import { bash } from './factory.ts';
import { type BenchTower, repeat } from './tower.ts';

const mostLines = 1500;

/** Runs of talk.sh, in whose name the benchmark calls tools. */
export function talkers() {
  const folder = newFolder();
  const found = () =>
    readdirSync(folder).map((id) => ({ id, token: readFileSync(join(folder, id), 'utf8').trim() }));
  return {
    command: bash('talk.sh', folder, String(mostLines)),
    /** Starts more of them, and gives all that there have been. */
    async start({ api }: BenchTower, count: number, name = 'ping') {
      const total = found().length + count;
      await repeat(count, () => api.itineraries.trigger.mutate({ name, body: 'Talk.' }));
      await until('the runs to start', () => found().filter(({ token }) => token).length >= total, 200);
      return found();
    },
  };
}
