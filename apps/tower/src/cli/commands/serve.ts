import { existsSync } from 'node:fs';
import { mayBeByRun, vouchForFile } from '../../confinement/absent-file.ts';
import { type ConsolePlace, isConsoleBuilt, placeConsole } from '../../console/place.ts';
import { startConsole } from '../../console/start.ts';
import { dataFolderPath, ensureDataFolder } from '../../data-folder.ts';
import { LayoverError } from '../../errors.ts';
import type { GlobalOptions } from '../action.ts';
import { joinOrOpen } from '../connection/locate.ts';
import { databaseUrl, startWithSignals } from '../connection/own-tower.ts';
import { loadToPush } from '../load-to-push.ts';
import { createLog } from '../log.ts';
import { printNote } from '../output.ts';

const defaultAddress = '127.0.0.1:7878';

interface Options extends GlobalOptions {
  configNamed: boolean;
  addr?: string;
  auth: boolean;
  confine: boolean;
  console: boolean;
  consolePort?: number;
  acknowledge?: boolean;
  watchOnly?: boolean;
  capacity?: number;
}

export async function run(options: Options): Promise<void> {
  const { config, acknowledge, watchOnly, capacity, confine } = options;
  const log = createLog({
    stream: process.stdout,
    json: options.json || !process.stdout.isTTY,
    level: 'info',
  });
  const hasFile = options.configNamed || existsSync(config);
  if (hasFile && !options.configNamed && mayBeByRun(dataFolderPath(options))) {
    throw new LayoverError(
      'conflict',
      `${config} was not there when this Tower last had runs, so one of them may have written it. Read it, and then remove it or name it: \`layover serve -c ${config}\`.`,
    );
  }
  const definition = hasFile ? await loadToPush(options, (warning) => log.warn(warning)) : undefined;
  if (!definition) log.info(`There is no ${config} here, so the Tower serves what has been pushed to it`);
  if (watchOnly) log.info('Watching only: this Tower starts no runs');

  const dataDir = ensureDataFolder(options);
  if (definition) vouchForFile(dataDir);
  const address = options.addr ?? definition?.httpAddr ?? defaultAddress;
  const factory = definition && { source: definition.source, acknowledge };
  const withConsole = options.console && isConsoleBuilt();
  if (options.console && !withConsole)
    log.warn(
      'The console is not built, so the Tower serves the API alone. Run `npm run build`, then start it again',
    );
  let place: ConsolePlace | undefined;
  const { serving, opened } = await joinOrOpen(dataDir, async () => {
    if (withConsole) place = await placeConsole(address, options.consolePort);
    return startWithSignals(
      {
        dataDir,
        databaseUrl,
        address,
        log,
        factory,
        config,
        confine,
        capacity,
        watchOnly,
        noAuth: !options.auth,
        publicUrl: place?.url,
      },
      (message) => log.info(message),
    );
  });
  if (serving) {
    throw new LayoverError(
      'conflict',
      `A Tower (process ${serving.pid}, ${serving.url}) already serves ${dataDir}. Give it your changes with \`layover push\`, or end it with \`layover stop\`.`,
    );
  }
  if (!options.auth)
    log.warn('With --no-auth, every program on this machine is an admin, and so is every run');
  const consoleIsUp = place && (await startConsole(opened, place));
  if (opened.setupLink) {
    printNote(
      `Create the first admin with this one-time link. Open it, or pass it to \`layover users accept\`:\n${opened.setupLink}`,
    );
  } else if (consoleIsUp) printNote(`The console is at ${opened.publicUrl}`);
  await opened.stopped;
  log.info('The Tower has stopped');
}
