import { existsSync } from 'node:fs';
import { type Definition, hashSource, isDangerous, toUsd } from '@layover/config';
import type { Db } from '@layover/db';
import { engine as engineRow, versions } from '@layover/db/schema';
import { and, eq } from 'drizzle-orm';
import type { Tower } from '../context.ts';
import { conclude } from '../engine/conclude.rules.ts';
import { loadSpend, refresh } from '../engine/load.ts';
import type { Factory, Run } from '../engine/state.ts';
import { Turn } from '../engine/turn.ts';
import { World } from '../engine/world.ts';
import { messageOf } from '../errors.ts';
import { type Trigger, trigger } from '../itineraries/trigger.rules.ts';
import { whyWaiting } from '../itineraries/view.ts';
import { meteredCostOf } from '../money/ledger.rules.ts';
import { probeRefusedRunners } from '../recovery/pauses.rules.ts';
import { endRun } from '../runs/end-run.rules.ts';
import { refuseIfUnset } from '../runs/environment.ts';
import { groundStopFile, towerIdOf } from '../tower-files.ts';
import { activate, ensureFactory } from './activate.rules.ts';
import { chooseFactory } from './choose.ts';
import { engageGroundStop } from './ground-stop.rules.ts';

/** There is no `db` where no Tower has ever used the folder. */
type Place = Pick<Tower, 'dataDir' | 'env' | 'now'> & { db?: Db };

interface Question {
  factory?: string;
  trigger?: Trigger;
  /** Stands for a Tower that would start, and push this. Without it, the Tower is one that is serving. */
  starting?: Definition;
}

async function loadWorld(db: Db | undefined, now: number): Promise<World> {
  const world = new World();
  await db?.transaction(
    async (tx) => {
      await refresh(tx, world, now);
      world.groundStop = (await tx.select().from(engineRow))[0]?.groundStop ?? null;
    },
    { isolationLevel: 'repeatable read' },
  );
  return world;
}

async function supposePush(turn: Turn, db: Db | undefined, definition: Definition) {
  const { name, source } = definition;
  const same = and(
    eq(versions.factory, name),
    eq(versions.hash, hashSource(source)),
    eq(versions.dir, source.dir),
  );
  const [stored] = (await db?.select().from(versions).where(same)) ?? [];
  const versionId = stored?.id ?? turn.id('ver');
  const factory = ensureFactory(turn, name);
  const changed = factory.versionId !== versionId;
  turn.world.definitions.set(versionId, definition);
  if (changed) activate(turn, factory, versionId);
  if (db) await loadSpend(db, turn.world, factory, turn.now);
  probeRefusedRunners(turn, factory);
  return { changed, needsAcknowledgement: isDangerous(definition) && !stored?.acknowledged };
}

/** What a Tower finds in its data folder as it starts. Gives the runs that it would settle. */
function supposeStart(turn: Turn, dataDir: string): Run[] {
  const { world } = turn;
  const towerId = towerIdOf(dataDir);
  if (existsSync(groundStopFile(dataDir))) engageGroundStop(turn, null, { by: 'file', at: turn.now });
  else if (towerId && world.groundStop?.fileOf === towerId) turn.setGroundStop(null);
  const left = [...world.liveRuns.values()].filter((run) => run.towerId === towerId);
  const outcome = { kind: 'interrupted', detail: 'Its Tower went away.' } as const;
  for (const run of left) endRun(turn, run, { outcome, cost: meteredCostOf(run) });
  return left;
}

function refusalOf(world: World, run: Run, env: NodeJS.ProcessEnv): string | null {
  try {
    refuseIfUnset(world.agentOf(run, run.agent), env);
    return null;
  } catch (error) {
    return messageOf(error);
  }
}

function outlook({ world, now, records }: Turn, factory: Factory, env: NodeJS.ProcessEnv) {
  const live = [...world.activity(factory.name).live];
  return {
    ticks: records.ticks
      .filter((tick) => tick.factory === factory.name)
      .map(({ pipeline, skipped }) => ({ pipeline, skipped })),
    alreadyRunning: live.filter(({ status }) => status === 'running').length,
    starts: live
      .filter(({ status }) => status === 'starting')
      .map((run) => ({
        agent: run.agent,
        runner: run.runner,
        model: run.model,
        title: world.itinerary(run.itineraryId).title,
        reservedUsd: toUsd(run.reservation),
        refusal: refusalOf(world, run, env),
      })),
    waits: world.itinerariesOf(factory.name).flatMap((itinerary) =>
      itinerary.tasks.flatMap((task) => {
        const reason = whyWaiting(world, itinerary, task, now);
        return reason ? { agent: task.agent, title: itinerary.title, reason } : [];
      }),
    ),
  };
}

/** What would happen next, by the engine's own rules, in a World of its own and a Turn that is never saved. */
export async function foresee({ db, dataDir, env, now }: Place, question: Question) {
  const { starting } = question;
  const turn = new Turn(await loadWorld(db, now()), now());
  const settled = starting ? supposeStart(turn, dataDir) : [];
  const push = starting ? await supposePush(turn, db, starting) : null;
  const factory = chooseFactory(turn.world, question.factory ?? starting?.name);
  const flight = question.trigger && trigger(turn, factory, question.trigger);
  conclude(turn, { admits: true });
  const opened = flight && turn.world.itinerary(flight.itineraryId);
  return {
    factory: factory.name,
    push,
    settles: settled.map(({ id, agent }) => ({ id, agent })),
    trigger: opened
      ? {
          entry: opened.entry,
          flags: opened.flags,
          maxHops: opened.maxHops,
          maxRuns: opened.maxRuns,
          fuelUsd: toUsd(opened.fuel),
        }
      : null,
    ...outlook(turn, factory, env),
  };
}
