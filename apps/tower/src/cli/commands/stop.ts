import { setTimeout } from 'node:timers/promises';
import { dataFolderPath } from '../../data-folder.ts';
import { counted } from '../../text.ts';
import { findServing } from '../../tower-files.ts';
import type { GlobalOptions } from '../action.ts';
import { type Connection, withLiveTower } from '../connection/connect.ts';
import { isUnanswered } from '../connection/failures.ts';
import { isLocked, ownTowerAt } from '../connection/locate.ts';
import { print, printJson, printNote } from '../output.ts';

/** Gives a check of whether the Tower is still there. One that is restarted at once counts as gone. */
async function presenceOf(dataDir: string, { api, url }: Connection): Promise<() => Promise<boolean>> {
  const own = await ownTowerAt(url, dataDir);
  if (own) return async () => (findServing(dataDir) ?? own).pid === own.pid && (await isLocked(dataDir));
  return () =>
    api.tower.info.query().then(
      ({ stopping }) => stopping,
      (error) => !isUnanswered(error),
    );
}

export const run = (options: GlobalOptions & { now?: boolean }): Promise<void> =>
  withLiveTower(options, async (connection) => {
    const isThere = await presenceOf(dataFolderPath(options), connection);
    const { liveRuns } = await connection.api.tower.stop.mutate({ now: options.now });
    const runs = counted(liveRuns, 'live run');
    if (liveRuns > 0) {
      printNote(
        options.now
          ? `Cutting off ${runs}, to be recovered at the next start.`
          : `Waiting for ${runs} to finish. \`layover stop --now\` would cut that short.`,
      );
    }
    while (await isThere()) await setTimeout(50);
    if (options.json) printJson({ stopped: true, liveRuns });
    else print('The Tower has stopped.');
  });
