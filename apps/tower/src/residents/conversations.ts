import type { AgentSettings } from '@layover/config';
import { type Conversation, conversations } from '@layover/db/schema';
import { desc, eq } from 'drizzle-orm';
import type { Tower } from '../context.ts';
import type { Run } from '../engine/state.ts';
import { resumptionOf } from '../runners/index.ts';
import type { Reader } from '../runners/types.ts';
import type { Masker } from '../transcripts/mask.ts';
import { maskRecord } from './mask-record.ts';

interface Resident {
  run: Run;
  agent: AgentSettings;
}

type Environment = Record<string, string>;

/** The CLI's own record outranks ours: it may be gone, and after a kill its total is not the last one printed. */
async function asItStands(
  last: Conversation,
  { runner }: AgentSettings,
  { cwd, env }: { cwd: string; env: Environment },
): Promise<Conversation | undefined> {
  const { record, staysInFolder } = resumptionOf(runner) ?? {};
  if (staysInFolder && last.cwd !== cwd) return undefined;
  if (!record) return last;
  const path = last.isLost ? undefined : await record.find(last.id, env);
  const total = path && (await record.totalIn(path).catch(() => undefined));
  return total ? { ...last, total } : undefined;
}

/**
 * Finds the conversation that a run goes on from. It is stored before the process starts, so that whichever
 * Tower settles the run knows which part of a running total is older.
 */
export async function beginConversation(
  { db, id: towerId }: Tower,
  { run, agent }: Resident,
  place: { cwd: string; env: Environment },
): Promise<Conversation | undefined> {
  if (!agent.resident) return undefined;
  const { runner } = agent;
  const program = runner.kind === 'preset' ? runner.cli : runner.command[0];
  const resident = JSON.stringify([towerId, run.factory, agent.name, runner.name, program]);
  const [latest] = await db
    .select()
    .from(conversations)
    .where(eq(conversations.resident, resident))
    .orderBy(desc(conversations.ordinal))
    .limit(1);
  const last = latest?.after ?? latest?.before;
  const before = last ? await asItStands(last, agent, place) : undefined;
  await db.insert(conversations).values({ runId: run.id, resident, cwd: place.cwd, before });
  return before;
}

const rowOf = async ({ db }: Tower, { id }: Run) =>
  (await db.select().from(conversations).where(eq(conversations.runId, id)))[0];

export const conversationBefore = async (tower: Tower, { run, agent }: Resident) =>
  (agent.resident && (await rowOf(tower, run))?.before) || undefined;

/** Stores where a run left its conversation. It is safe to repeat. */
export async function endConversation(
  tower: Tower,
  { run, agent }: Resident,
  ended: { reader: Reader; isLost?: boolean; env: Environment; masker: Masker },
): Promise<void> {
  const row = agent.resident && (await rowOf(tower, run));
  if (!row) return;
  const { reader, isLost, env, masker } = ended;
  const { before, cwd } = row;
  const { id, total } = reader.conversation();
  const earlier = before && before.id === id ? before.total : undefined;
  const after = isLost ? before && { ...before, isLost } : id ? { id, cwd, total: total ?? earlier } : before;
  await tower.db.update(conversations).set({ after }).where(eq(conversations.runId, run.id));

  const { record } = resumptionOf(agent.runner) ?? {};
  const path = after && record?.mayBeMasked && (await record.find(after.id, env));
  if (path) {
    await maskRecord(path, masker).catch((err) =>
      tower.log.warn({ err, run: run.id }, "Secrets could not be masked in the CLI's record"),
    );
  }
}
