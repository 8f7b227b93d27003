import { type Bound, type Micros, parseDefinition, type Source, toUsd } from '@layover/config';
import { iso } from '../api/values.ts';
import type { Tower } from '../context.ts';
import { analyse } from './analyst.ts';
import { findVersion, sourceOf, type Version, type VersionRef } from './find.ts';

const usd = (micros: Micros | null) => (micros === null ? null : toUsd(micros));
const stampView = (stamp: { by: string; at: number } | null) => stamp && { by: stamp.by, at: iso(stamp.at) };

export const versionView = ({ active, state, acknowledged, ...version }: Version) => ({
  ...version,
  state: active ? ('active' as const) : state === 'accepted' ? ('former' as const) : state,
  createdAt: iso(version.createdAt),
  activated: stampView(version.activated),
  reviewed: stampView(version.reviewed),
  acknowledged: acknowledged && {
    by: acknowledged.by,
    at: iso(acknowledged.at),
    dailyLimitUsd: usd(acknowledged.dailyLimit),
  },
});

const boundView = ({ itineraries, runs, cost }: Bound) => ({ itineraries, runs, usd: toUsd(cost) });

/** What a definition executes, and the most that it can cost. A null amount has no limit. */
export async function riskView(source: Source) {
  const { runners, commands, dangerous, worstCase } = await analyse('explain', source);
  const { limit, scheduledRuns, scheduledCost } = worstCase.day;
  const triggers = worstCase.triggers.map(({ name, pipeline, ticksPerDay, withLayovers, ...bound }) => ({
    name,
    pipeline,
    ticksPerDay,
    ...boundView(bound),
    withLayovers: boundView(withLayovers),
  }));
  const day = { limitUsd: usd(limit), scheduledRuns, scheduledUsd: usd(scheduledCost) };
  return { runners, commands, dangerous, worstCase: { triggers, day } };
}

export async function openVersion(tower: Tower, ref: VersionRef) {
  const version = await findVersion(tower, ref);
  const known = await tower.engine.read((world) => world.definitions.get(version.id));
  return { version, definition: known ?? parseDefinition(await sourceOf(tower.db, version.id)) };
}
