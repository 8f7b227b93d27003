import type { Actor } from '../accounts/actor.ts';
import type { Transaction } from '../engine/engine.ts';
import { loadDefinitions } from '../engine/load.ts';
import { LayoverError } from '../errors.ts';
import { settleAs } from '../inbox/settle.ts';
import { shortHash, timeOf } from '../text.ts';
import { auditVersion, changeVersion, makeActive, proposalKey, reviewKey } from './activate.ts';
import { activeVersion, getVersion, type Version } from './find.ts';

export async function markReviewed(transaction: Transaction, actor: Actor, id: string) {
  const { tx, turn } = transaction;
  const version = await getVersion(tx, id);
  const name = `Version ${shortHash(version)}`;
  if (version.state !== 'accepted')
    throw new LayoverError('conflict', `${name} is ${version.state}. An admin reviews it by activating it.`);
  if (version.reviewed) {
    const { by, at } = version.reviewed;
    throw new LayoverError('conflict', `${name} was already reviewed by ${by} at ${timeOf(at)}.`);
  }
  await changeVersion(transaction, version, { reviewed: { by: actor.name, at: turn.now } });
  await settleAs(transaction, actor, reviewKey(version));
  auditVersion(turn, actor, 'review', version);
  return { id, factory: version.factory, hash: version.hash };
}

async function openProposal({ tx }: Transaction, actor: Actor, id: string): Promise<Version> {
  if (actor.role !== 'admin')
    throw new LayoverError('forbidden', 'Only an admin can approve or reject a version. Ask one.');
  const version = await getVersion(tx, id);
  if (version.state === 'proposed') return version;
  throw new LayoverError(
    'conflict',
    `Version ${shortHash(version)} is no open proposal: it was ${version.state}.`,
  );
}

export async function approveProposal(
  transaction: Transaction,
  actor: Actor,
  id: string,
  acknowledge?: boolean,
) {
  const { tx, turn } = transaction;
  const version = await openProposal(transaction, actor, id);
  const active = await activeVersion(tx, version.factory);
  if (active && active.id !== version.baseId) {
    const hash = shortHash(version);
    throw new LayoverError(
      'conflict',
      `Version ${shortHash(active)} became active after this was proposed, and approving would undo its changes. Look at \`layover diff ${hash}\`, then reject it or run \`layover activate ${hash}\`.`,
    );
  }
  await loadDefinitions(tx, turn.world, [id]);
  const definition = turn.world.definitionOf({ versionId: id });
  const review = { by: actor.name, at: turn.now };
  await makeActive(transaction, actor, { version, definition, acknowledge, review });
}

export async function rejectProposal(transaction: Transaction, actor: Actor, id: string) {
  const version = await openProposal(transaction, actor, id);
  await changeVersion(transaction, version, { state: 'rejected', reviewed: null });
  await settleAs(transaction, actor, proposalKey(version));
  auditVersion(transaction.turn, actor, 'reject', version);
  return { id, factory: version.factory, hash: version.hash };
}
