import { type Definition, dailyLimit, formatMoney, isDangerous, parseDefinition } from '@layover/config';
import { versions } from '@layover/db/schema';
import { eq } from 'drizzle-orm';
import { type Actor, audit } from '../accounts/actor.ts';
import type { Tower } from '../context.ts';
import type { Transaction } from '../engine/engine.ts';
import { loadSpend } from '../engine/load.ts';
import type { Turn } from '../engine/turn.ts';
import { LayoverError } from '../errors.ts';
import { activate, ensureFactory } from '../factories/activate.rules.ts';
import { settleAs } from '../inbox/settle.ts';
import { shortHash } from '../text.ts';
import { switchPipeline } from '../time/schedules.rules.ts';
import { baseForReview, describeChanges } from './changes.ts';
import { activeVersion, findVersion, getVersion, sourceOf, type Version, type VersionRef } from './find.ts';

export const proposalKey = ({ id }: Version): string => `proposed:${id}`;
export const reviewKey = ({ id }: Version): string => `unreviewed:${id}`;

export async function changeVersion(
  { tx, turn }: Transaction,
  version: Version,
  patch: Partial<typeof versions.$inferInsert>,
): Promise<void> {
  await tx.update(versions).set(patch).where(eq(versions.id, version.id));
  turn.touchFactory(ensureFactory(turn, version.factory));
}

export function auditVersion(turn: Turn, actor: Actor, verb: string, { factory, hash }: Version): void {
  audit(turn, actor, `version.${verb}`, { factory, subject: hash });
}

/** Says what a version may spend, if an admin has yet to accept that. */
export function dangerOf(version: Version, definition: Definition): string | undefined {
  if (!isDangerous(definition) || version.acknowledged) return undefined;
  const limit = dailyLimit(definition);
  const figure = limit === null ? 'without limit' : `up to ${formatMoney(limit)} a day`;
  return `Version ${shortHash(version)} of ${version.factory} is dangerous: its Reserve lets it spend ${figure}.`;
}

export const unacknowledged = (danger: string): LayoverError =>
  new LayoverError(
    'conflict',
    `${danger} It is stored, but not active. Lower [reserve] fuel_usd, or accept that figure with --acknowledge.`,
  );

/** A file whose `name` was changed must not go on spending under its old one as well. */
export function switchOffFormerNames(
  turn: Turn,
  actor: Actor,
  { name, source }: Pick<Definition, 'name' | 'source'>,
): string[] {
  const switched = new Set<string>();
  for (const factory of turn.world.factories.values()) {
    if (factory.name === name || factory.versionId === null) continue;
    const other = turn.world.definitionOf(factory);
    if (other.source.dir !== source.dir || other.source.main !== source.main) continue;
    for (const pipeline of other.pipelines.keys()) {
      if (factory.switchedOff.includes(pipeline)) continue;
      switchPipeline(turn, factory, pipeline, false);
      audit(turn, actor, 'pipeline.off', {
        factory: factory.name,
        subject: pipeline,
        detail: { renamedTo: name },
      });
      switched.add(factory.name);
    }
  }
  return [...switched];
}

interface Activation {
  version: Version;
  definition: Definition;
  acknowledge?: boolean;
  /** Who has reviewed it, or else the changes that somebody is to review. */
  review: NonNullable<Version['reviewed']> | { changes: string };
}

/** The one way in which a version becomes active. Returns the factories that it took over from. */
export async function makeActive(transaction: Transaction, actor: Actor, activation: Activation) {
  const { tx, turn } = transaction;
  const { version, definition, review } = activation;
  const danger = dangerOf(version, definition);
  if (danger && !activation.acknowledge) throw unacknowledged(danger);
  const stamp = { by: actor.name, at: turn.now };
  const previous = await activeVersion(tx, version.factory);
  await changeVersion(transaction, version, {
    state: 'accepted',
    activated: stamp,
    reviewed: 'by' in review ? review : null,
    baseId: baseForReview(previous, version.id),
    acknowledged: danger ? { ...stamp, dailyLimit: dailyLimit(definition) } : version.acknowledged,
  });
  if (danger) auditVersion(turn, actor, 'acknowledge', version);

  const factory = turn.world.factory(version.factory);
  turn.world.definitions.set(version.id, definition);
  activate(turn, factory, version.id);
  await loadSpend(tx, turn.world, factory, turn.now);
  auditVersion(turn, actor, 'activate', version);

  await settleAs(transaction, actor, proposalKey(version));
  // A proposal was compared with the previous version, so its approval says nothing of that one's own changes.
  const carriesUnseen =
    version.state === 'proposed' && 'by' in review && previous?.baseId && !previous.reviewed;
  if (previous && !carriesUnseen) turn.records.inbox.push({ settle: reviewKey(previous) });
  if ('changes' in review) {
    turn.records.inbox.push({
      raise: {
        key: reviewKey(version),
        kind: 'version',
        category: 'unreviewed',
        factory: version.factory,
        subject: version.id,
        summary: `${actor.name} made version ${shortHash(version)} active, and nobody has reviewed it.`,
        detail: review.changes,
      },
    });
  }
  return switchOffFormerNames(turn, actor, definition);
}

/** Makes a stored version active: a roll-back, or the approval of a proposal, which counts as its review. */
export async function activateVersion(
  tower: Tower,
  actor: Actor,
  input: VersionRef & { acknowledge?: boolean },
) {
  const { db, engine } = tower;
  const { id, factory, hash } = await findVersion(tower, input);
  const source = await sourceOf(db, id);
  const definition = parseDefinition(source);
  const changes = await describeChanges(db, baseForReview(await activeVersion(db, factory), id), source);
  return engine.transact(async (transaction) => {
    const version = await getVersion(transaction.tx, id);
    if (version.active) return { id, factory, hash, changed: false, switchedOff: [] };
    const isApproval = version.state === 'proposed';
    const review = isApproval
      ? { by: actor.name, at: transaction.turn.now }
      : (version.reviewed ?? { changes });
    const { acknowledge } = input;
    const switchedOff = await makeActive(transaction, actor, { version, definition, acknowledge, review });
    return { id, factory, hash, changed: true, switchedOff };
  });
}
