import type { Db } from '@layover/db';
import { documentEntries, documents } from '@layover/db/schema';
import { and, desc, eq, gt, isNotNull, isNull, lte, sql } from 'drizzle-orm';
import { isAmong } from '../engine/load.ts';
import { markdownOf } from './text.ts';

/** Names an agent's memory or, with `logbook` for the agent, a factory's Logbook. */
export interface Shelf {
  factory: string;
  agent: string;
}
export const logbook = '';

export type Document = typeof documents.$inferSelect;

export const titleOf = ({ agent }: Shelf): string =>
  agent === logbook ? 'The Logbook' : `The memory of ${agent}`;

export async function findDocument(db: Db, { factory, agent }: Shelf): Promise<Document | undefined> {
  const [document] = await db
    .select()
    .from(documents)
    .where(and(eq(documents.factory, factory), eq(documents.agent, agent)));
  return document;
}

const upTo = ({ id, revision }: Document) =>
  and(eq(documentEntries.documentId, id), lte(documentEntries.revision, revision));

export async function lastEditOf(db: Db, document: Document) {
  const { id, revision, author, createdAt } = documentEntries;
  const [edit] = await db
    .select({ id, revision, author, createdAt })
    .from(documentEntries)
    .where(and(upTo(document), isNotNull(documentEntries.basedOn)))
    .orderBy(desc(revision))
    .limit(1);
  return edit;
}

export const notesAfter = (db: Db, document: Document, revision: number) =>
  db
    .select()
    .from(documentEntries)
    .where(and(upTo(document), gt(documentEntries.revision, revision), isNull(documentEntries.basedOn)))
    .orderBy(documentEntries.revision);

/** The whole text, as it stood at the document's `revision`. */
export async function textOf(db: Db, document: Document): Promise<string> {
  const last = await lastEditOf(db, document);
  const edits = last ? await db.select().from(documentEntries).where(eq(documentEntries.id, last.id)) : [];
  const notes = await notesAfter(db, document, edits[0]?.basedOn ?? 0);
  const text = [...edits, ...notes].map(markdownOf).join('');
  return last ? text : text.trimStart();
}

export const startOfEntry = (length: number) =>
  sql<string>`substr(${documentEntries.text}, 1, ${length}::int)`;

/** The starts of the last notes that these runs wrote, newest first, and how many they wrote in all. */
export const notesBy = (db: Db, runIds: string[], { most, length }: { most: number; length: number }) =>
  db
    .select({ agent: documents.agent, text: startOfEntry(length), total: sql<number>`count(*) over ()` })
    .from(documentEntries)
    .innerJoin(documents, eq(documents.id, documentEntries.documentId))
    .where(isAmong(documentEntries.runId, runIds))
    .orderBy(desc(documentEntries.id))
    .limit(most);
