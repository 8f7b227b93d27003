import { audit, localAdmin } from '../../accounts/actor.ts';
import { restoreBackup } from '../../backup/restore.ts';
import { dataFolderPath, ensureDataFolder } from '../../data-folder.ts';
import { LayoverError } from '../../errors.ts';
import { counted } from '../../text.ts';
import type { GlobalOptions } from '../action.ts';
import { databaseUrl, visit } from '../connection/own-tower.ts';
import { printNote, printResult } from '../output.ts';
import { contentsInWords } from '../views/backup.ts';

export async function run(options: GlobalOptions, file: string): Promise<void> {
  if (options.url) {
    throw new LayoverError(
      'invalid',
      'A backup is restored into a database that no Tower serves. Leave out --url and LAYOVER_URL, and give --data-dir or DATABASE_URL.',
    );
  }
  const dataDir = dataFolderPath(options);
  const restored = await restoreBackup(file, { url: databaseUrl, dataDir, log: printNote });
  const { takenAt, rows, interrupted } = restored;
  // Settles the runs that were live, so that any Tower can take their replacements.
  const tower = await visit(ensureDataFolder(options));
  await tower.engine
    .decide((turn) => audit(turn, localAdmin, 'backup.restore', { detail: { takenAt } }))
    .finally(() => tower.stop());
  const recovered =
    interrupted > 0 ? ` It had ${counted(interrupted, 'live run')}, now recorded as interrupted.` : '';
  printResult(
    options,
    { dataDir, database: tower.databaseKind, ...restored },
    `Restored ${contentsInWords(rows)}, as of ${takenAt}, into ${databaseUrl ? 'the Postgres server' : dataDir}.${recovered} Work goes on with \`layover serve\`.`,
  );
}
