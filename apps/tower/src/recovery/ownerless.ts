import { type Definition, settingsFor } from '@layover/config';
import { runs } from '@layover/db/schema';
import { and, eq, sql } from 'drizzle-orm';
import type { Tower } from '../context.ts';
import { loadDefinitions } from '../engine/load.ts';
import { isLive, must, type Run } from '../engine/state.ts';
import { World } from '../engine/world.ts';
import { meteredCostOf } from '../money/ledger.rules.ts';
import { type Price, priceUsage } from '../money/price.ts';
import { endRun as endProcesses, minimalEnvironment } from '../processes/index.ts';
import { conversationBefore, endConversation } from '../residents/conversations.ts';
import { readerFor } from '../runners/index.ts';
import { secretsFor } from '../runs/environment.ts';
import { runFolder } from '../runs/folder.ts';
import { settle } from '../runs/settle.ts';
import { copiedSize, localSize, openTranscript } from '../transcripts/bytes.ts';
import { copyTranscript } from '../transcripts/copy.ts';
import { createMasker } from '../transcripts/mask.ts';
import { linesOf } from '../transcripts/page.ts';
import { saveRun } from '../workspaces/save.ts';

async function endWhatIsLeft(tower: Tower, run: Run): Promise<string> {
  if (run.machineId !== tower.supervisor.options.machineId) {
    return 'Its process was not seen to be gone: it ran on another machine, or before this one restarted.';
  }
  const { gone } = await endProcesses({ runId: run.id, identity: run.process ?? undefined });
  return gone
    ? 'Its process was seen to be gone.'
    : 'Its process was not seen to be gone: it could not be ended.';
}

/** What its transcript shows, or what was metered if that is more. A resident's conversation is noted from it too. */
async function costOf(tower: Tower, run: Run, definition: Definition): Promise<Price> {
  const agent = settingsFor(definition, run.pipeline, must(definition.agents.get(run.agent), 'agent'));
  if (run.free && !agent.resident) return meteredCostOf(run);
  const earlier = await conversationBefore(tower, { run, agent });
  const reader = readerFor(agent.runner, { runDir: runFolder(tower.dataDir, run.id), env: {}, earlier });
  for await (const lines of linesOf(await openTranscript(tower, run.id))) {
    for (const { text } of lines) reader.read(text, 'stdout');
  }
  await reader.poll?.();
  const secrets = secretsFor(agent, tower.env);
  const [env, masker] = [{ ...minimalEnvironment(), ...secrets }, createMasker(Object.values(secrets))];
  await endConversation(tower, { run, agent }, { reader, env, masker });
  const shown = await priceUsage(reader.usage(), { definition, agent });
  // A settled run may have been charged its reservation, and is only ever amended upwards.
  return !isLive(run) || shown.metered >= run.charged ? shown : meteredCostOf(run);
}

async function finishCopy(tower: Tower, run: Run): Promise<void> {
  const size = tower.databaseKind === 'server' ? await localSize(tower, run.id) : 0;
  if (size === 0) return;
  const copy = copyTranscript(tower, run.id, await copiedSize(tower, run.id));
  copy.upTo(size);
  await copy.finish();
}

async function settleInterrupted(tower: Tower, run: Run, definition: Definition): Promise<void> {
  const process = await endWhatIsLeft(tower, run);
  // Once it is settled, its replacement may have moved the tree on.
  if (isLive(run)) await saveRun(tower, run, definition);
  await finishCopy(tower, run);
  const cost = await costOf(tower, run, definition);
  await settle(tower, run, {
    outcome: { kind: 'interrupted', detail: `Its Tower went away. ${process}` },
    cost,
  });
}

/** Settles the running runs that `isOwnerless` picks, once their processes are ended where they can be. */
export async function settleOwnerless(tower: Tower, isOwnerless: (run: Run) => boolean): Promise<void> {
  const found = await tower.engine.read((world) =>
    [...world.liveRuns.values()]
      .filter((run) => run.status === 'running' && isOwnerless(run))
      .map((run) => ({ run, definition: world.definitionOf(run) })),
  );
  await Promise.all(found.map(({ run, definition }) => settleInterrupted(tower, run, definition)));
}

/** This Tower holds its data folder's lock, so a run in its name that it does not attend has no owner. */
export const settleOwnLeftovers = (tower: Tower): Promise<void> =>
  settleOwnerless(tower, ({ id, towerId }) => towerId === tower.id && !tower.supervisor.find(id));

/** For runs that a survivor settled while this Tower was dead: adds the spend and the transcript that only its disk has. */
export async function reviewSettledElsewhere(tower: Tower): Promise<void> {
  const found = await tower.db
    .select()
    .from(runs)
    .where(and(eq(runs.towerId, tower.id), sql`${runs.settledElsewhere}`));
  const versions = new World();
  await loadDefinitions(
    tower.db,
    versions,
    found.map(({ versionId }) => versionId),
  );
  await Promise.all(found.map((run) => settleInterrupted(tower, run, versions.definitionOf(run))));
}
