import type { Tower } from '../context.ts';
import { throughOutage } from '../engine/retry.ts';
import type { Run } from '../engine/state.ts';
import type { Turn } from '../engine/turn.ts';
import { copyTranscript } from '../transcripts/copy.ts';
import { saveRun } from '../workspaces/save.ts';
import type { LocalRun } from './local-run.ts';
import { settle } from './settle.ts';

/** A run's id in its environment finds its process too, so storing its pid need not cost a commit of its own. */
const storeFactsAfterMs = 100;

/** Sees one claimed run through: its process, its saved tree, the copy of its transcript, and its settlement. */
export async function attend(tower: Tower, local: LocalRun, giveUp: AbortSignal): Promise<void> {
  const { run, definition, token } = local.claim;
  const log = tower.log.child({ itinerary: run.itineraryId, run: run.id, agent: run.agent });
  const copy = tower.databaseKind === 'server' ? copyTranscript(tower, run.id) : undefined;
  let storeFacts: ((turn: Turn, live: Run) => void) | undefined;
  let timer: NodeJS.Timeout | undefined;

  const ending = await local.execute({
    onWritten: (totalBytes) => copy?.upTo(totalBytes),
    onSpawn(process, payload) {
      log.info({ attempt: run.attempt, childPid: process.pid }, 'Run started');
      // Its timeout counts from here, and not from before its tree was made ready.
      const startedAt = tower.now();
      storeFacts = (turn, live) => {
        if (live.payloadId !== null) return;
        turn.setRun(live, { process, startedAt, payloadId: turn.keep(local.claim.itinerary, payload) });
      };
      const store = (turn: Turn) => {
        const live = turn.world.liveRuns.get(run.id);
        if (live) storeFacts?.(turn, live);
      };
      timer = setTimeout(() => {
        throughOutage(giveUp, () => tower.engine.decide(store)).catch((err) =>
          log.warn({ err }, 'The pid was not stored'),
        );
      }, storeFactsAfterMs);
    },
  });
  clearTimeout(timer);

  await throughOutage(giveUp, () => saveRun(tower, run, definition, token)).catch((err) =>
    log.warn({ err }, 'The tree was not saved'),
  );
  const notCopied = (err: unknown) => void log.warn({ err }, 'The transcript was not copied whole');
  const last = copy && (await throughOutage(giveUp, copy.allButLast).catch(notCopied));
  // Not waited for, so that it shares the settlement's commit.
  const copied =
    last &&
    throughOutage(giveUp, () => tower.engine.decide((turn) => turn.records.chunks.push(last))).catch(
      notCopied,
    );
  await throughOutage(giveUp, () => settle(tower, run, ending, storeFacts)).catch((err) =>
    log.error({ err }, 'The run could not be settled, and will be recovered as interrupted'),
  );
  await copied;
}
