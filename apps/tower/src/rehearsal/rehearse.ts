import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { type Definition, isInRepository } from '@layover/config';
import { pino } from 'pino';
import { type Client, createClient } from '../api/client.ts';
import type { Tower } from '../context.ts';
import { LayoverError, messageOf } from '../errors.ts';
import { startTower } from '../tower.ts';
import { accountOf, inboxOf, type Rehearsal } from './account.ts';
import { Director, lookEveryMs } from './director.ts';
import type { Scenario } from './scenario.ts';
import { standInFactory } from './stand-in-factory.ts';

const mostRuns = 500;

export interface RehearsalRequest {
  definition: Definition;
  scenario: Scenario;
  trigger: { name: string; body: string; flags?: Record<string, boolean> };
  signal: AbortSignal;
}

interface Stage extends RehearsalRequest {
  tower: Tower;
  api: Client;
  director: Director;
  skipTo(time: number): void;
}

/** Does what the scenario says that a person would, and tells whether there was anything to do. */
async function answerInbox({ api, scenario: { approvals, reply } }: Stage): Promise<boolean> {
  let answered = false;
  for (const { id, kind, runId } of await inboxOf(api, { settled: false })) {
    if (kind === 'approval' && approvals !== 'wait') await api.inbox[approvals].mutate({ id });
    else if (kind === 'help' && runId && reply) await api.inbox.reply.mutate({ id, text: reply });
    else continue;
    answered = true;
  }
  return answered;
}

/** The time of the next event if nothing can happen before it: Infinity if none is left, undefined if runs are acting. */
const nextEvent = ({ tower, director: { hanging } }: Stage) =>
  tower.engine.read(({ liveRuns, timed }) => {
    const ends = [...liveRuns.values()].map(({ id, stop }) => (stop ? undefined : hanging.get(id)?.until));
    if (!ends.every((time) => time !== undefined)) return undefined;
    // The Reserve's rolling is left out: a rehearsal is there to show that it was hit.
    return Math.min(...ends, ...Array.from(timed, ({ wakeAt }) => wakeAt ?? Infinity));
  });

async function playUntilQuiet(stage: Stage): Promise<void> {
  const { tower, director, signal } = stage;
  for (; !signal.aborted; await setTimeout(lookEveryMs)) {
    if (director.runsPlayed > mostRuns) {
      const message = `The rehearsal was given up after ${mostRuns} runs. Shorten the scenario, or lower max_runs and max_spawns.`;
      throw new LayoverError('too_large', message);
    }
    const next = await nextEvent(stage);
    if (next === undefined || (await answerInbox(stage))) continue;
    if (next === Infinity) return;
    stage.skipTo(next);
    for (const [id, { until, timeOut }] of director.hanging) {
      if (until > next) continue;
      director.hanging.delete(id);
      timeOut();
    }
    await tower.engine.tick();
  }
  throw new LayoverError('unavailable', 'The rehearsal was interrupted. Nothing of it is kept.');
}

function makeScratchFolder(): string {
  let reason = 'it is inside a git repository, which the Tower would take for the workspace';
  try {
    const temporary = realpathSync(tmpdir());
    if (!isInRepository(temporary)) return mkdtempSync(join(temporary, 'layover-rehearsal-'));
  } catch (error) {
    reason = messageOf(error);
  }
  throw new LayoverError(
    'unavailable',
    `A rehearsal cannot use ${tmpdir()} (${reason}). Set TMPDIR to another folder.`,
  );
}

/** Runs one trigger through a Tower of its own, in a temporary folder that is removed afterwards. */
export async function rehearse(request: RehearsalRequest): Promise<Rehearsal> {
  const { definition, scenario, trigger } = request;
  const scratch = makeScratchFolder();
  const [dir, dataDir] = [join(scratch, 'factory'), join(scratch, 'data')];
  const director = new Director(definition, scenario);
  let skippedMs = 0;
  const now = () => Date.now() + skippedMs;
  const skipTo = (time: number) => {
    skippedMs += Math.max(0, time - now());
  };
  let running: Tower | undefined;
  try {
    for (const folder of [dir, dataDir]) mkdirSync(folder);
    const source = standInFactory(definition, scenario, { dir, directorPort: await director.listen() });
    const tower = await startTower({
      dataDir,
      address: '127.0.0.1:0',
      log: pino({ level: 'silent' }),
      factory: { source, acknowledge: true },
      env: {},
      // The stand-ins are Layover's own, and confining them would make folders in the user's home.
      confine: false,
      now,
    });
    running = tower;
    director.direct(tower);
    const api = createClient({ url: tower.url, token: tower.localToken });
    await api.itineraries.trigger.mutate(trigger);
    await playUntilQuiet({ ...request, tower, api, director, skipTo });
    return await accountOf(api, director.refusals, skippedMs);
  } finally {
    await running?.stop({ now: true });
    director.close();
    rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}
