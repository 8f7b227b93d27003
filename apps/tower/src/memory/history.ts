import type { Db } from '@layover/db';
import { documentEntries } from '@layover/db/schema';
import { and, desc, eq, lt, sql } from 'drizzle-orm';
import { pageOf } from '../api/inputs.ts';
import { iso } from '../api/values.ts';
import type { Tower } from '../context.ts';
import { LayoverError } from '../errors.ts';
import { chooseFactory } from '../factories/choose.ts';
import { clip } from '../text.ts';
import { unknownName } from '../unknown-name.ts';
import { findDocument, logbook, type Shelf, startOfEntry, textOf, titleOf } from './read.ts';

const previewChars = 200;

/** The document that a request means. A memory stays within reach after its agent has left the factory. */
export async function chooseShelf(
  { engine, db }: Tower,
  { factory: wanted, agent = logbook }: { factory?: string; agent?: string },
): Promise<Shelf> {
  const { factory, agents } = await engine.read((world) => {
    const chosen = chooseFactory(world, wanted);
    return { factory: chosen.name, agents: world.definitionOf(chosen).agents };
  });
  const shelf = { factory, agent };
  if (agent === logbook || agents.has(agent) || (await findDocument(db, shelf))) return shelf;
  throw unknownName('agent', agent, agents);
}

/** The whole text, now or at an earlier revision. `id` is null until something has been written. */
export async function showDocument(db: Db, shelf: Shelf, wanted?: number) {
  const document = await findDocument(db, shelf);
  const latest = document?.revision ?? 0;
  const revision = wanted ?? latest;
  if (revision > latest)
    throw new LayoverError(
      'not_found',
      `${titleOf(shelf)} has no revision ${revision}. Its last is ${latest}.`,
    );
  const text = document ? await textOf(db, { ...document, revision }) : '';
  return { id: document?.id ?? null, revision, text };
}

export async function historyOf(
  db: Db,
  shelf: Shelf,
  { cursor, limit }: { cursor?: string | null; limit: number },
) {
  const document = await findDocument(db, shelf);
  const { documentId, revision, basedOn, author, runId, createdAt, text } = documentEntries;
  const rows = await db
    .select({
      id: sql<string>`${revision}::text`,
      basedOn,
      author,
      runId,
      createdAt,
      start: startOfEntry(previewChars + 1),
      bytes: sql<number>`octet_length(${text})`,
    })
    .from(documentEntries)
    .where(and(eq(documentId, document?.id ?? ''), cursor ? lt(revision, Number(cursor)) : undefined))
    .orderBy(desc(revision))
    .limit(limit + 1);
  return pageOf(rows, limit, (row) => ({
    revision: Number(row.id),
    kind: row.basedOn === null ? ('note' as const) : ('edit' as const),
    author: row.author,
    runId: row.runId,
    at: iso(row.createdAt),
    bytes: row.bytes,
    preview: clip(row.start, previewChars),
  }));
}
