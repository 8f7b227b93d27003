import {
  checkSource,
  type Definition,
  dailyLimit,
  formatFindings,
  formatMoney,
  hashSource,
  isDangerous,
  type Source,
} from '@layover/config';
import { versions } from '@layover/db/schema';
import { and, eq } from 'drizzle-orm';
import { type Actor, audit } from '../accounts/actor.ts';
import type { Tower } from '../context.ts';
import type { Transaction } from '../engine/engine.ts';
import { loadSpend } from '../engine/load.ts';
import { must } from '../engine/state.ts';
import type { Turn } from '../engine/turn.ts';
import { LayoverError } from '../errors.ts';
import { switchPipeline } from '../time/schedules.rules.ts';
import { activate, ensureFactory } from './activate.rules.ts';

type Version = typeof versions.$inferSelect;

async function storeVersion(
  { tx, turn }: Transaction,
  { name, source }: Definition,
  author: string,
): Promise<Version> {
  const identity = { factory: name, hash: hashSource(source), dir: source.dir };
  await tx
    .insert(versions)
    .values({ ...source, ...identity, id: turn.id('ver'), author, createdAt: turn.now })
    .onConflictDoNothing();
  const [version] = await tx
    .select()
    .from(versions)
    .where(and(eq(versions.factory, name), eq(versions.hash, identity.hash), eq(versions.dir, source.dir)));
  return must(version, 'stored version');
}

async function requireAcknowledgement(
  { tx, turn }: Transaction,
  version: Version,
  definition: Definition,
  by: Actor | undefined,
): Promise<void> {
  if (!isDangerous(definition) || version.acknowledged) return;
  const limit = dailyLimit(definition);
  if (!by) {
    const figure = limit === null ? 'without limit' : `up to ${formatMoney(limit)} a day`;
    throw new LayoverError(
      'conflict',
      `Factory ${definition.name} is dangerous: its Reserve lets it spend ${figure}. Lower [reserve] fuel_usd, or accept that figure with --acknowledge.`,
    );
  }
  const acknowledged = { by: by.name, at: turn.now, dailyLimit: limit };
  await tx.update(versions).set({ acknowledged }).where(eq(versions.id, version.id));
  audit(turn, by, 'version.acknowledge', {
    factory: version.factory,
    subject: version.hash,
    detail: { limit },
  });
}

/** A file whose `name` was changed must not go on spending under its old one as well. */
function switchOffFormerNames(turn: Turn, { name, source }: Definition): string[] {
  const former = [...turn.world.factories.values()].filter((factory) => {
    const other = factory.versionId === null ? undefined : turn.world.definitionOf(factory).source;
    return factory.name !== name && other?.dir === source.dir && other.main === source.main;
  });
  for (const factory of former) {
    for (const pipeline of turn.world.definitionOf(factory).pipelines.keys())
      switchPipeline(turn, factory, pipeline, false);
  }
  return former.map((factory) => factory.name);
}

/** Stores a definition as a version and makes it the active one. An invalid one changes nothing. */
export async function push(tower: Tower, actor: Actor, source: Source, { acknowledge = false } = {}) {
  const { definition, findings } = checkSource(source);
  if (!definition) {
    const errors = findings.filter(({ severity }) => severity === 'error');
    throw new LayoverError('invalid', `The factory is not valid.\n${formatFindings(errors)}`);
  }
  return tower.engine.transact(async (transaction) => {
    const { turn, tx } = transaction;
    const version = await storeVersion(transaction, definition, actor.name);
    await requireAcknowledgement(transaction, version, definition, acknowledge ? actor : undefined);
    const factory = ensureFactory(turn, definition.name);
    const result = { factory: factory.name, hash: version.hash, findings };
    if (factory.versionId === version.id) return { ...result, changed: false, switchedOff: [] };

    turn.world.definitions.set(version.id, definition);
    activate(turn, factory, version.id);
    await loadSpend(tx, turn.world, factory, turn.now);
    audit(turn, actor, 'version.activate', { factory: factory.name, subject: version.hash });
    return { ...result, changed: true, switchedOff: switchOffFormerNames(turn, definition) };
  });
}
