import { toUsd } from '@layover/config';
import type { Tower } from '../context.ts';
import type { Run } from '../engine/state.ts';
import type { Turn } from '../engine/turn.ts';
import { amendCost } from '../money/ledger.rules.ts';
import { removeScratch } from '../runners/index.ts';
import { type Ending, endRun } from './end-run.rules.ts';
import { runFolder } from './folder.ts';

/**
 * Records how a run ended, with any last facts about it. It is safe to repeat. If another Tower has
 * settled the run meanwhile, that stands, and only spend that it did not know of is added.
 */
export async function settle(
  { id: towerId, engine, log, dataDir }: Tower,
  { id, itineraryId }: Run,
  ending: Ending,
  facts?: (turn: Turn, run: Run) => void,
): Promise<void> {
  const ended = await engine.decide((turn) => {
    const run = turn.world.liveRuns.get(id);
    if (!run) return undefined;
    facts?.(turn, run);
    turn.setRun(run, { settledElsewhere: run.towerId !== towerId });
    endRun(turn, run, ending);
    return run;
  });
  // A free runner is no agent CLI, and should not pay for a look at the disk.
  if (!ended?.free) {
    await removeScratch(runFolder(dataDir, id)).catch((err) =>
      log.warn({ err, run: id }, "The CLI's own records of the run could not be removed"),
    );
  }
  if (ended) {
    const { agent, status, cost, costSource, detail } = ended;
    log.info(
      { itinerary: itineraryId, run: id, agent, status, usd: toUsd(cost), costSource, detail },
      'Run ended',
    );
    return;
  }
  await engine.transact(async ({ turn, load }) => {
    const [itinerary] = await load([itineraryId]);
    const run = itinerary?.runs.find((each) => each.id === id);
    if (!run) return;
    amendCost(turn, run, ending.cost);
    if (run.towerId === towerId) turn.setRun(run, { settledElsewhere: false });
  });
}
