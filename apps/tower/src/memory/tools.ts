import type { Handlers, tools } from '@layover/mcp';
import type { Run } from '../engine/state.ts';
import { LayoverError } from '../errors.ts';
import type { RunCaller } from '../mcp/work-tools.ts';
import { runOf } from '../runs/claim.rules.ts';
import { findDocument, logbook, type Shelf } from './read.ts';
import { excerptOf, toolChars } from './text.ts';
import { appendNote } from './write.ts';

type ShelfOf = (run: Run) => Shelf;
const ownMemory: ShelfOf = ({ factory, agent }) => ({ factory, agent });
const sharedLogbook: ShelfOf = ({ factory }) => ({ factory, agent: logbook });

const reading = (shelfOf: ShelfOf) => async (caller: RunCaller) => {
  const { engine, db } = caller.tower;
  const document = await findDocument(db, await engine.read((world) => shelfOf(runOf(world, caller))));
  return (document && excerptOf(document, toolChars)) || 'It is empty.';
};

const appending =
  (shelfOf: ShelfOf) =>
  async (caller: RunCaller, { text }: { text: string }) => {
    if (!/\S/.test(text)) throw new LayoverError('invalid', 'The note is empty. Put it in "text".');
    const stored = await caller.tower.engine.transact(async (transaction) => {
      const run = runOf(transaction.turn.world, caller);
      const note = { id: caller.callId, author: run.agent, runId: run.id, text };
      return appendNote(transaction, shelfOf(run), note);
    });
    if (stored) return 'Noted.';
    throw new LayoverError(
      'too_large',
      'There is no room for this note: the limit is 12 MiB in all. A person has been told. Put what matters in your report instead.',
    );
  };

export const memoryTools = {
  layover_memory_read: reading(ownMemory),
  layover_memory_write: appending(ownMemory),
  layover_logbook_read: reading(sharedLogbook),
  layover_logbook_append: appending(sharedLogbook),
} satisfies Partial<Handlers<typeof tools, RunCaller>>;
