import type { Source } from '@layover/config';
import type { Db } from '@layover/db';
import { factories, versions } from '@layover/db/schema';
import { and, desc, eq, getTableColumns, like, sql } from 'drizzle-orm';
import type { Tower } from '../context.ts';
import { must } from '../engine/state.ts';
import { LayoverError } from '../errors.ts';
import { chooseFactory } from '../factories/choose.ts';
import { clip, listed, shortHash } from '../text.ts';

const { files: _, ...columns } = getTableColumns(versions);

/** A version without its files, which may be large. */
export type Version = Omit<typeof versions.$inferSelect, 'files'> & { active: boolean };

export const selectVersions = (db: Db) =>
  db
    .select({ ...columns, active: sql<boolean>`${factories.name} is not null` })
    .from(versions)
    .leftJoin(factories, eq(factories.versionId, versions.id));

export async function getVersion(db: Db, id: string): Promise<Version> {
  const [version] = await selectVersions(db).where(eq(versions.id, id));
  return must(version, `version ${id}`);
}

export async function activeVersion(db: Db, factory: string): Promise<Version | undefined> {
  const [version] = await selectVersions(db).where(eq(factories.name, factory));
  return version;
}

export async function sourceOf(db: Db, id: string): Promise<Source> {
  const { dir, main, files } = versions;
  const [source] = await db.select({ dir, main, files }).from(versions).where(eq(versions.id, id));
  return must(source, `version ${id}`);
}

/** `version` is an id, or the start of a hash. Without it, the factory's active version is meant. */
export interface VersionRef {
  factory?: string;
  version?: string;
}

export async function findVersion({ db, engine }: Tower, { factory, version }: VersionRef): Promise<Version> {
  if (version === undefined) {
    const id = await engine.read((world) => {
      const chosen = chooseFactory(world, factory);
      // Refuses a factory that has no active version.
      world.definitionOf(chosen);
      return chosen.versionId;
    });
    return getVersion(db, must(id, 'active version'));
  }
  const isNamed = /^[\da-f]+$/i.test(version)
    ? like(versions.hash, `${version.toLowerCase()}%`)
    : eq(versions.id, version);
  const found = await selectVersions(db)
    .where(and(isNamed, factory === undefined ? undefined : eq(versions.factory, factory)))
    // The same files are stored once for each folder that the factory has had.
    .orderBy(sql`${factories.name} is null`, desc(versions.id));
  const [first] = found;
  const quoted = `"${clip(version, 80)}"`;
  if (!first)
    throw new LayoverError('not_found', `There is no version ${quoted}. \`layover versions\` lists them.`);
  const names = new Set(found.map((each) => `${shortHash(each)} of ${each.factory}`));
  if (names.size === 1) return first;
  throw new LayoverError(
    'invalid',
    `${quoted} fits ${clip(listed(names), 300)}. Give more of the hash, or name a factory with --factory.`,
  );
}
