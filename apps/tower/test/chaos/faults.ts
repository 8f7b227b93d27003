import { setTimeout as sleep } from 'node:timers/promises';
import type { Cluster } from './cluster.ts';
import type { Random } from './random.ts';
import type { ChaosTower, Trap } from './tower.ts';

/** Longer than a claim lasts, with time for a survivor to judge. */
const pastLapseMs = 16_000;
const trapPatienceMs = 4000;

export interface Fault {
  name: string;
  /** How often it is drawn, beside the others. */
  weight: number;
  /** Whether it needs the other Towers to be well, or the database to itself. */
  alone?: boolean;
  needs?: 'postgres' | 'disk';
  /** Resolves, once all is running again, with whether the fault really happened. */
  inject(cluster: Cluster, tower: ChaosTower, random: Random): Promise<boolean>;
}

const trapAt = (step: string, skip: number, random: Random): Trap => ({
  step,
  skip,
  withWatchdog: random.next() < 0.3,
});

async function spring(tower: ChaosTower, trap: Trap): Promise<boolean> {
  tower.arm(trap);
  const patience = setTimeout(() => tower.arm({ ...trap, step: 'any moment', skip: 0 }), trapPatienceMs);
  const armedAt = Date.now();
  const trapped = await tower.exited;
  clearTimeout(patience);
  if (!trapped) throw new Error(`A Tower ended by itself. See ${tower.setting.logFile}.`);
  return Date.now() - armedAt < trapPatienceMs;
}

async function restart(tower: ChaosTower): Promise<void> {
  if (!(await tower.start())) throw new Error(`A Tower did not start again. See ${tower.setting.logFile}.`);
}

const killAt = (step: string, weight: number, skips: number): Fault => ({
  name: `kill -9 ${step === 'any moment' ? 'at a random moment' : step}`,
  weight,
  async inject(_, tower, random) {
    const happened = await spring(tower, trapAt(step, random.below(skips), random));
    await restart(tower);
    return happened;
  },
});

export const faults: Fault[] = [
  killAt('any moment', 14, 1),
  killAt('before a spawn', 8, 2),
  killAt('after a spawn', 10, 2),
  killAt('after an exit', 8, 2),
  killAt('before a statement', 12, 40),
  killAt('before a commit', 10, 8),
  killAt('after a commit', 12, 8),
  {
    name: 'kill -9 during recovery',
    weight: 10,
    async inject(_, tower, random) {
      await spring(tower, { step: 'after a spawn', skip: 1, withWatchdog: true });
      const step = random.pick([
        'before a signal',
        'before a statement',
        'before a commit',
        'after a commit',
      ])!;
      const skip = step === 'before a statement' ? 15 + random.below(25) : random.below(3);
      const ready = await tower.start(trapAt(step, skip, random));
      if (ready) await spring(tower, trapAt('any moment', 0, random));
      else if (!(await tower.exited))
        throw new Error(`A Tower failed to start. See ${tower.setting.logFile}.`);
      await restart(tower);
      return !ready;
    },
  },
  {
    name: 'a Tower frozen briefly',
    weight: 5,
    inject: (_, tower, random) => tower.freeze(200 + random.below(2500)).then(() => true),
  },
  {
    name: 'a Tower frozen past its heartbeat',
    weight: 0.5,
    alone: true,
    inject: (_, tower) => tower.freeze(pastLapseMs).then(() => true),
  },
  {
    name: 'a Tower dead past its heartbeat',
    weight: 0.5,
    alone: true,
    needs: 'postgres',
    async inject(_, tower, random) {
      await spring(tower, trapAt('after a commit', 3, random));
      await sleep(pastLapseMs);
      await restart(tower);
      return true;
    },
  },
  {
    name: 'a Tower cut off from the database',
    weight: 7,
    needs: 'postgres',
    async inject({ towers, proxies }, tower, random) {
      const proxy = proxies[towers.indexOf(tower)]!;
      proxy.silence();
      await sleep(random.next() < 0.05 ? pastLapseMs : random.below(1500));
      proxy.reset();
      return true;
    },
  },
  {
    name: 'the database restarted',
    weight: 3,
    alone: true,
    needs: 'postgres',
    async inject({ postgres }, _, random) {
      await postgres!.stop(random.pick(['fast', 'immediate'] as const));
      await sleep(random.below(1000));
      await postgres!.start();
      return true;
    },
  },
  {
    name: 'the disk full',
    weight: 3,
    alone: true,
    needs: 'disk',
    async inject({ disk, postgres }, _, random) {
      disk!.fill();
      await sleep(500 + random.below(2000));
      disk!.free();
      // Postgres shuts down when it cannot write its log, and starting fails harmlessly if it has not.
      await postgres?.start().catch(() => {});
      return true;
    },
  },
];

export const faultsFor = (cluster: Cluster): Fault[] =>
  faults.filter(({ needs }) => !needs || cluster[needs]);

function draw(possible: Fault[], random: Random): Fault {
  let ticket = random.next() * possible.reduce((total, { weight }) => total + weight, 0);
  for (const fault of possible) {
    ticket -= fault.weight;
    if (ticket < 0) return fault;
  }
  return possible[0]!;
}

/** Injects each kind of fault once, and then drawn ones, on several Towers at once, until `total` have happened. */
export async function injectFaults(
  cluster: Cluster,
  total: number,
  random: Random,
  onProgress: (done: number) => void,
) {
  const possible = faultsFor(cluster);
  const happened = new Map<string, number>();
  const underWay = new Map<ChaosTower, Promise<void>>();
  let done = 0;
  for (let turn = 0; done + underWay.size < total; turn++) {
    const fault = possible[turn] ?? draw(possible, random);
    const tower = random.pick(cluster.towers)!;
    // One Tower is left alone, so that work goes on between faults.
    while (underWay.size > 0 && (fault.alone || underWay.has(tower) || underWay.size >= 2))
      await Promise.race(underWay.values());
    const injected = sleep(random.below(cluster.postgres ? 700 : 1500))
      .then(() => fault.inject(cluster, tower, random))
      .then((exactly) => {
        const name = exactly ? fault.name : 'kill -9 at a random moment';
        happened.set(name, (happened.get(name) ?? 0) + 1);
        underWay.delete(tower);
        onProgress(++done);
      });
    underWay.set(tower, injected);
    if (fault.alone) await injected;
  }
  await Promise.all(underWay.values());
  return happened;
}
