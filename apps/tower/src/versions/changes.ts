import type { Source } from '@layover/config';
import type { SourceDiff } from '@layover/config/diff';
import type { Db } from '@layover/db';
import { clip } from '../text.ts';
import { analyse } from './analyst.ts';
import { activeVersion, sourceOf, type Version } from './find.ts';

const mostInInbox = 20;

/** What a reviewer has to compare a new version with. Pushes that nobody reviewed hide nothing that way. */
export function baseForReview(active: Version | undefined, id?: string): string | null {
  if (!active) return null;
  return active.reviewed || active.baseId === id ? active.id : active.baseId;
}

/** A proposal is compared with what it would replace. */
export async function baseOf(db: Db, version: Version): Promise<string | null> {
  if (version.state !== 'proposed') return version.baseId;
  return (await activeVersion(db, version.factory))?.id ?? null;
}

/** With no base, everything in the source is new. */
export async function changesSince(db: Db, baseId: string | null, source: Source): Promise<SourceDiff> {
  const before = baseId === null ? { ...source, files: { [source.main]: '' } } : await sourceOf(db, baseId);
  const diff = await analyse('diff', [{ ...before, dir: source.dir }, source]);
  if (baseId !== null && before.dir === source.dir) return diff;
  const summary = `folder ${baseId === null ? 'set' : `changed from ${before.dir}`} to ${source.dir}`;
  return { ...diff, changes: [{ subject: 'folder', summary, risky: true }, ...diff.changes] };
}

/** The changes as an inbox item gives them. */
export async function describeChanges(db: Db, baseId: string | null, source: Source): Promise<string> {
  const { changes } = await changesSince(db, baseId, source);
  const lines = changes
    .slice(0, mostInInbox)
    .map(({ risky, summary }) => `${risky ? 'Risky: ' : ''}${clip(summary, 500)}`);
  if (baseId === null)
    lines.unshift('No earlier version was reviewed, so this is compared with the defaults.');
  if (changes.length > mostInInbox) lines.push(`And ${changes.length - mostInInbox} more.`);
  return lines.join('\n') || 'Only comments or layout have changed.';
}
