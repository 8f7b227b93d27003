import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Definition, hashSource, loadFactory } from '@layover/config';
import { Confinement } from '../../confinement/confinement.ts';
import { dataFolderPath } from '../../data-folder.ts';
import { messageOf } from '../../errors.ts';
import { checkConfinement } from '../../health/confinement.ts';
import { type Finding, findingsAbout } from '../../health/finding.ts';
import { checkSetup } from '../../health/setup.ts';
import { checkDisk } from '../../health/storage.ts';
import { towerIdOf } from '../../tower-files.ts';
import type { GlobalOptions } from '../action.ts';
import { withAddress } from '../connection/connect.ts';
import { type Address, locateTower } from '../connection/locate.ts';
import { locate } from '../load-definition.ts';
import { printJson } from '../output.ts';
import { printFindings } from '../views/findings.ts';

type Options = GlobalOptions & { configNamed: boolean };

const aboutFile = findingsAbout('definition');
const aboutStorage = findingsAbout('storage');

function checkFile(config: string): { definition?: Definition; findings: Finding[] } {
  const { definition, findings } = loadFactory(config);
  const faults = locate(config, findings).flatMap(({ severity, file, line, cause, fix }) =>
    severity === 'note' ? [] : aboutFile[severity](`${file}:${line}: ${cause}`, fix),
  );
  return { definition, findings: definition ? [aboutFile.ok(`${config} is valid.`), ...faults] : faults };
}

async function askTower(options: Options, address: Address, local: Definition | undefined) {
  const { findings, activeVersions } = await withAddress(options, address, ({ api }) =>
    api.tower.examine.query({ factory: options.factory }),
  );
  const active = activeVersions.find(({ factory }) => factory === local?.name);
  if (!local || !active || active.hash === hashSource(local.source)) return findings;
  const fix = 'See how with `layover diff`, and apply it with `layover push`.';
  return [aboutFile.warning(`${options.config} differs from the active version.`, fix), ...findings];
}

const nearestFolder = (path: string): string => (existsSync(path) ? path : nearestFolder(dirname(path)));

async function checkStored(options: Options): Promise<Finding[]> {
  const dataDir = dataFolderPath(options);
  if (!process.env.DATABASE_URL && !towerIdOf(dataDir) && !existsSync(join(dataDir, 'database')))
    return [
      aboutStorage.ok('The first start will create the database.'),
      await checkDisk(nearestFolder(dataDir)),
    ];
  const tower = await (await import('../connection/own-tower.ts')).visit(dataDir);
  return withAddress(options, { url: tower.url, token: tower.localToken }, async ({ api }) => {
    return (await api.tower.examine.query({ factory: options.factory, storedOnly: true })).findings;
  }).finally(() => tower.stop());
}

async function checkWithoutTower(options: Options, local: Definition | undefined): Promise<Finding[]> {
  return [
    findingsAbout('tower').warning(
      "No Tower is serving, so programs and variables are judged in this shell's environment.",
      'Start one with `layover serve`, or have the system do it with `layover autostart`.',
    ),
    await checkConfinement(new Confinement({ dataDir: dataFolderPath(options) })),
    ...(local ? await checkSetup(local, process.env) : []),
    ...(await checkStored(options).catch((error) => [
      aboutStorage.error(messageOf(error), 'Put that right, and run `layover doctor` again.'),
    ])),
  ];
}

export async function run(options: Options): Promise<number> {
  const address = await locateTower(options);
  const needsFile = options.configNamed || existsSync(options.config) || !address;
  const file = needsFile ? checkFile(options.config) : undefined;
  const findings = [
    ...(file?.findings ?? []),
    ...(await (address
      ? askTower(options, address, file?.definition)
      : checkWithoutTower(options, file?.definition))),
  ];
  const ok = findings.every(({ severity }) => severity !== 'error');
  if (options.json) printJson({ ok, findings });
  else printFindings(findings);
  return ok ? 0 : 1;
}
