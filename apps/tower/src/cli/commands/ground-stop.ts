import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { createClient } from '../../api/client.ts';
import { dataFolderPath, ensureDataFolder } from '../../data-folder.ts';
import { LayoverError, messageOf } from '../../errors.ts';
import { counted } from '../../text.ts';
import { groundStopFile, towerIdOf } from '../../tower-files.ts';
import type { GlobalOptions } from '../action.ts';
import { withTower } from '../connection/connect.ts';
import { explainFailure, isOutage } from '../connection/failures.ts';
import { locateTower, ownTowerAt } from '../connection/locate.ts';
import { plain, printJson } from '../output.ts';
import { printWrapped } from '../views/layout.ts';

/** A kill switch does not wait on a Tower that is frozen, or on its database. */
const answerMs = 3000;
const howToRelease = 'Release it with `layover ground-stop --release`.';

interface Options extends GlobalOptions {
  release?: boolean;
  reason?: string;
}

function say({ json }: Options, result: object, message: string): void {
  if (json) printJson({ ...result, message });
  else printWrapped(plain(message));
}

async function engageByFile(options: Options, cause: string): Promise<void> {
  const dataDir = ensureDataFolder(options);
  const file = groundStopFile(dataDir);
  writeFileSync(file, options.reason ?? '', { flush: true });
  const wrote = `${cause} Wrote ${file}, which stops every factory of a Tower on that data folder, now and after a restart.`;
  if (options.url && !(await ownTowerAt(options.url, dataDir))) {
    const fix = 'A Tower with another data folder is NOT stopped: create GROUND_STOP in that folder.';
    throw new LayoverError('unavailable', `${wrote} ${fix}`);
  }
  const doubt = towerIdOf(dataDir)
    ? ''
    : ' No Tower has used that folder yet: check --config and --data-dir.';
  say(options, { engaged: true, file }, `${wrote}${doubt} ${howToRelease}`);
}

async function engage(options: Options): Promise<void> {
  const { factory, reason } = options;
  const address = await locateTower(options, 0).catch((error) => {
    if (!isOutage(error)) throw error;
  });
  if (!address) {
    await engageByFile(options, 'No Tower is serving.');
    // Other Towers may share the database. A visit stores the file's state there, where they see it.
    if (process.env.DATABASE_URL)
      await withTower(options, ({ api }) => api.tower.info.query()).catch(() => {});
    return;
  }
  const signal = AbortSignal.timeout(answerMs);
  try {
    const { stoppedRuns } = await createClient(address).tower.groundStop.mutate(
      { factory, reason },
      { signal },
    );
    const message = `Ground Stop engaged over ${factory ?? 'every factory'}: ${counted(stoppedRuns, 'run')} told to end. Queued work stays. ${howToRelease}`;
    say(options, { engaged: true, stoppedRuns }, message);
  } catch (error) {
    const explained = explainFailure(error, address);
    if (!isOutage(error)) throw explained;
    await engageByFile(
      options,
      signal.aborted
        ? 'The Tower did not answer in time.'
        : (messageOf(explained).split(/(?<=\.) /)[0] ?? ''),
    );
  }
}

async function release(options: Options): Promise<void> {
  const { factory, url } = options;
  const dataDir = dataFolderPath(options);
  const file = groundStopFile(dataDir);
  if (!url && !towerIdOf(dataDir) && existsSync(file)) {
    rmSync(file);
    return say(options, { engaged: false }, `Removed ${file}.`);
  }
  const { stillEngaged } = await withTower(options, ({ api }) =>
    api.tower.releaseGroundStop.mutate({ factory }),
  );
  const wider = stillEngaged ? ' The one over every factory still holds: release it without --factory.' : '';
  say(options, { engaged: stillEngaged }, `Ground Stop released over ${factory ?? 'every factory'}.${wider}`);
}

export const run = (options: Options): Promise<void> =>
  options.release ? release(options) : engage(options);
