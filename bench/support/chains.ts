import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { type Bench, inBench, newFolder, startNode, until } from './bench.ts';
import { bash, writeFactory } from './factory.ts';
import { callTool, repeat, startTower, type TowerSetting } from './tower.ts';

export const stepsInChain = 10;

/** Anything that runs chains of step.sh. */
export interface Engine extends AsyncDisposable {
  pid: number;
  timesFile: string;
  begin(body: string): Promise<unknown>;
}

/** When a step's process started, sent and was about to exit, in ms by its own clock. */
export interface Step {
  started: number;
  sent: number;
  exited: number;
}

export async function startLayover(bench: Bench, slots: number, setting: Omit<TowerSetting, 'factory'>) {
  const timesFile = join(newFolder(), 'times');
  const factory = writeFactory({ slots, command: bash('step.sh', timesFile) });
  const tower = await startTower(bench, { ...setting, factory });
  const begin = (body: string) => tower.api.itineraries.trigger.mutate({ name: 'ping', body });
  return { ...tower, timesFile, begin };
}

export async function startPeer(
  name: string,
  settings: { databaseUrl: string; slots: number; sends: boolean },
) {
  const timesFile = join(newFolder(), 'times');
  const argument = JSON.stringify({ ...settings, command: bash('step.sh', timesFile) });
  const { child, pid, exited } = startNode([inBench(`peers/dist/${name}.js`), argument], 'pipe');
  const [line] = await Promise.race([once(child.stdout as Readable, 'data'), exited]);
  if (child.exitCode !== null) throw new Error(`The peer ${name} did not start.`);
  const { url } = JSON.parse(String(line)) as { url: string };
  return {
    pid,
    timesFile,
    begin: (body: string) => callTool(url, 'none', 'layover_send', { body }),
    async [Symbol.asyncDispose]() {
      child.kill();
      await exited;
    },
  };
}

/** Starts chains together, and gives each one's steps in order once all have run, each exactly once. */
export async function runChains({ begin, timesFile }: Engine, count: number): Promise<Step[][]> {
  writeFileSync(timesFile, '');
  await repeat(count, (chain) => {
    const numbers = [chain, 1, stepsInChain].map((number) => String(number).padStart(8));
    return begin(randomBytes(1012).toString('hex') + numbers.join(''));
  });
  const lines = () => readFileSync(timesFile, 'utf8').split('\n').slice(0, -1);
  await until('the chains to end', () => lines().length >= count * stepsInChain);
  const chains = Array.from({ length: count }, (): Step[] => []);
  for (const line of lines()) {
    const [chain = 0, step = 0, started = 0, sent = 0, exited = 0] = line.split(' ').map(Number);
    const steps = chains[chain] as Step[];
    if (steps[step - 1]) throw new Error(`Step ${step} of chain ${chain} ran twice.`);
    steps[step - 1] = { started: started / 1000, sent: sent / 1000, exited: exited / 1000 };
  }
  return chains;
}

/** Runs one chain at a time, and gives the ms from each step's send or exit to the next one's start. */
export async function handOffs(engine: Engine, chains: number, from: 'sent' | 'exited'): Promise<number[]> {
  const gaps: number[] = [];
  for (let chain = 0; chain < chains; chain++) {
    const [steps = []] = await runChains(engine, 1);
    gaps.push(...steps.slice(1).map(({ started }, index) => started - (steps[index] as Step)[from]));
  }
  return gaps;
}
