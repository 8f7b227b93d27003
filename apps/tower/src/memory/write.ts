import type { Db } from '@layover/db';
import { documentEntries, documents } from '@layover/db/schema';
import { and, eq, isNull } from 'drizzle-orm';
import { type Actor, audit } from '../accounts/actor.ts';
import type { Tower } from '../context.ts';
import type { Transaction } from '../engine/engine.ts';
import { LayoverError } from '../errors.ts';
import { newId } from '../ids.ts';
import { timeOf } from '../text.ts';
import { type Document, findDocument, lastEditOf, logbook, notesAfter, type Shelf, titleOf } from './read.ts';
import { markdownOf, maxDocumentBytes, normalized, tailOf, toolChars } from './text.ts';

const openDocument = async (tx: Db, shelf: Shelf): Promise<Document> =>
  (await findDocument(tx, shelf)) ?? { ...shelf, id: newId('doc'), revision: 0, bytes: 0, tail: '' };

/** Stores a document's next revision, given its size and any text that ends as it does. */
async function advance({ tx, turn }: Transaction, document: Document, bytes: number, ending: string) {
  const next = { revision: document.revision + 1, bytes, tail: tailOf(ending, toolChars) };
  await tx
    .insert(documents)
    .values({ ...document, ...next })
    .onConflictDoUpdate({ target: documents.id, set: next });
  turn.touchFactory(turn.world.factory(document.factory));
  return { documentId: document.id, revision: next.revision };
}

const fullKey = ({ id }: Document): string => `full:${id}`;

/** Adds an agent's note, once for each `id`. If there is no room, it tells a person and returns false. */
export async function appendNote(
  transaction: Transaction,
  shelf: Shelf,
  note: { id: string; author: string; runId: string; text: string },
): Promise<boolean> {
  const { tx, turn } = transaction;
  if (await tx.$count(documentEntries, eq(documentEntries.id, note.id))) return true;
  const document = await openDocument(tx, shelf);
  const entry = { ...note, text: normalized(note.text), basedOn: null, createdAt: turn.now };
  const added = markdownOf(entry);
  const bytes = document.bytes + Buffer.byteLength(added);
  if (bytes > maxDocumentBytes) {
    turn.records.inbox.push({
      raise: {
        key: fullKey(document),
        kind: 'incident',
        factory: shelf.factory,
        summary: `${titleOf(shelf)} has reached its limit of 12 MiB, and notes are being refused.`,
        detail: 'Export it, shorten it and import it again. Its history keeps what you remove.',
      },
    });
    return false;
  }
  const place = await advance(transaction, document, bytes, document.tail + added);
  await tx.insert(documentEntries).values({ ...entry, ...place });
  return true;
}

async function refuseIfEdited(tx: Db, document: Document, basedOn: number): Promise<void> {
  if (basedOn > document.revision)
    throw new LayoverError('invalid', `${titleOf(document)} has no revision ${basedOn}. Read it again.`);
  const last = await lastEditOf(tx, document);
  if (!last || Number(last.revision) <= basedOn) return;
  throw new LayoverError(
    'conflict',
    `${titleOf(document)} was edited by ${last.author} at ${timeOf(last.createdAt)}, after you read it, so your text was not saved. Read it again, and make your change to that.`,
  );
}

/** Replaces what a document held at revision `basedOn`. Notes that agents have added since then follow it. */
export async function editDocument(
  { db, engine, now }: Tower,
  actor: Actor,
  shelf: Shelf,
  { text, basedOn }: { text: string; basedOn: number },
) {
  const edit = { id: newId('edt'), author: actor.name, text: normalized(text), basedOn, createdAt: now() };
  const markdown = markdownOf(edit);
  const size = Buffer.byteLength(markdown);
  if (size > maxDocumentBytes)
    throw new LayoverError('too_large', 'This text is over the limit of 12 MiB. Shorten it.');
  const isDraft = and(eq(documentEntries.id, edit.id), isNull(documentEntries.documentId));
  // Storing megabytes under the engine's lock would hold up every run.
  await db.insert(documentEntries).values(edit);
  try {
    return await engine.transact(async (transaction) => {
      const { tx, turn } = transaction;
      const document = await openDocument(tx, shelf);
      await refuseIfEdited(tx, document, basedOn);
      const notes = await notesAfter(tx, document, basedOn);
      const kept = notes.map(markdownOf).join('');
      const ending = tailOf(markdown, toolChars) + kept;
      const place = await advance(transaction, document, size + Buffer.byteLength(kept), ending);
      await tx.update(documentEntries).set(place).where(isDraft);
      turn.records.inbox.push({ settle: fullKey(document) });
      audit(turn, actor, shelf.agent === logbook ? 'logbook.edit' : 'memory.edit', {
        factory: shelf.factory,
        subject: shelf.agent || undefined,
        detail: { revision: place.revision },
      });
      return { keptNotes: notes.length };
    });
  } catch (error) {
    await db.delete(documentEntries).where(isDraft);
    throw error;
  }
}
