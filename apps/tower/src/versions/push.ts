import {
  checkSource,
  type Definition,
  formatFindings,
  hashSource,
  parseDefinition,
  type Source,
} from '@layover/config';
import { versions } from '@layover/db/schema';
import { and, eq } from 'drizzle-orm';
import type { Actor } from '../accounts/actor.ts';
import type { Tower } from '../context.ts';
import type { Transaction } from '../engine/engine.ts';
import { must } from '../engine/state.ts';
import { LayoverError } from '../errors.ts';
import { shortHash } from '../text.ts';
import {
  auditVersion,
  changeVersion,
  dangerOf,
  makeActive,
  proposalKey,
  switchOffFormerNames,
  unacknowledged,
} from './activate.ts';
import { baseForReview, describeChanges } from './changes.ts';
import { activeVersion, selectVersions, type Version } from './find.ts';
import type { Checked } from './receive.ts';

interface PushOptions {
  acknowledge?: boolean;
  /** Makes an admin's push wait like an operator's. */
  propose?: boolean;
  /** The id of the version that has to be active still. */
  ifActive?: string;
}

async function storeVersion(
  { tx, turn }: Transaction,
  { name, source }: Definition,
  hash: string,
  by: Actor,
) {
  await tx
    .insert(versions)
    .values({ ...source, id: turn.id('ver'), factory: name, hash, author: by.name, createdAt: turn.now })
    .onConflictDoNothing();
  const [version] = await selectVersions(tx).where(
    and(eq(versions.factory, name), eq(versions.hash, hash), eq(versions.dir, source.dir)),
  );
  return must(version, 'stored version');
}

/** `baseId` is the version that was active when `detail` was worked out, whichever is by now. */
async function propose(
  transaction: Transaction,
  actor: Actor,
  version: Version,
  { baseId, detail }: { baseId: string | null; detail: string },
) {
  const { turn } = transaction;
  await changeVersion(transaction, version, { state: 'proposed', baseId });
  turn.records.inbox.push({
    raise: {
      key: proposalKey(version),
      kind: 'version',
      category: 'proposed',
      factory: version.factory,
      subject: version.id,
      summary: `${actor.name} proposes version ${shortHash(version)} of ${version.factory}. An admin has to approve it.`,
      detail,
    },
  });
  auditVersion(turn, actor, 'propose', version);
}

/** Stores a version. An admin's becomes active, and anyone else's waits for one. An invalid one changes nothing. */
export async function pushChecked(tower: Tower, actor: Actor, checked: Checked, options: PushOptions) {
  const { valid, findings } = checked;
  if (!valid) {
    const errors = findings.filter(({ severity }) => severity === 'error');
    throw new LayoverError('invalid', `The factory is not valid.\n${formatFindings(errors)}`);
  }
  const { name: factory, source } = valid;
  const { acknowledge, ifActive } = options;
  const waits = options.propose || actor.role !== 'admin';
  const hash = hashSource(source);
  const active = await activeVersion(tower.db, factory);
  const unchanged = { factory, hash, findings, active: true, changed: false, switchedOff: [] as string[] };
  if (active?.hash === hash && active.dir === source.dir) {
    // A file that gets its old name back is that factory's active version still.
    const switchedOff = waits
      ? []
      : await tower.engine.decide((turn) => switchOffFormerNames(turn, actor, valid));
    return { ...unchanged, id: active.id, switchedOff };
  }
  const changes = await describeChanges(
    tower.db,
    waits ? (active?.id ?? null) : baseForReview(active),
    source,
  );

  const definition = parseDefinition(source);
  const result = await tower.engine.transact(async (transaction) => {
    if (ifActive !== undefined && transaction.turn.world.factory(factory).versionId !== ifActive) {
      throw new LayoverError(
        'conflict',
        'Another version became active while you were editing, so yours was not stored. Make your change to that one.',
      );
    }
    const version = await storeVersion(transaction, definition, hash, actor);
    const stored = { ...unchanged, id: version.id };
    if (version.active) return stored;
    const danger = dangerOf(version, definition);
    if (waits || (danger && !acknowledge)) {
      const detail = danger ? `${danger}\n${changes}` : changes;
      await propose(transaction, actor, version, { baseId: active?.id ?? null, detail });
      // Returned, because throwing here would roll the stored version back.
      return danger && !waits ? unacknowledged(danger) : { ...stored, active: false };
    }
    const switchedOff = await makeActive(transaction, actor, {
      version,
      definition,
      acknowledge,
      review: { changes },
    });
    return { ...stored, changed: true, switchedOff };
  });
  if (result instanceof LayoverError) throw result;
  return result;
}

/** Pushes the source that a Tower is started on. It has no runs yet that checking could hold up. */
export function push(tower: Tower, actor: Actor, source: Source, { acknowledge }: PushOptions = {}) {
  const { definition: valid, findings } = checkSource(source);
  return pushChecked(tower, actor, { valid, findings }, { acknowledge });
}
