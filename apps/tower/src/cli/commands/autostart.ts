import { existsSync, mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { type Definition, settingsFor } from '@layover/config';
import type { Entry, Service } from '../../autostart/entry.ts';
import { prepareEnvironmentFile } from '../../autostart/environment-file.ts';
import { launchdEntry } from '../../autostart/launchd.ts';
import { systemdEntry } from '../../autostart/systemd.ts';
import { taskSchedulerEntry } from '../../autostart/task-scheduler.ts';
import { dataFolderPath, ensureDataFolder } from '../../data-folder.ts';
import { LayoverError } from '../../errors.ts';
import { variablesOf } from '../../health/variables.ts';
import { sha256 } from '../../ids.ts';
import { listed } from '../../text.ts';
import type { GlobalOptions } from '../action.ts';
import { loadDefinition } from '../load-definition.ts';
import { plain, print, printJson } from '../output.ts';

const entries = { systemd: systemdEntry, launchd: launchdEntry, 'task-scheduler': taskSchedulerEntry };
const hourMs = 3_600_000;
/** For a tree's setup, a run's grace and the last save. */
const marginSeconds = 300;

type Options = GlobalOptions & { configNamed: boolean; for: keyof typeof entries; print?: boolean };

function longestRunMs(definition: Definition): number {
  const timeouts = [null, ...definition.pipelines.keys()].flatMap((pipeline) =>
    Array.from(definition.agents.values(), (agent) => settingsFor(definition, pipeline, agent).timeoutMs),
  );
  return Math.max(...timeouts);
}

/** Confined runs cannot see the data folder, so secrets are safest there. */
const environmentFileIn = (dataDir: string): string => join(dataDir, 'environment');

function serviceFor(options: Options, definition: Definition | undefined, serveOptions: string[]): Service {
  const config = resolve(options.config);
  const dataDir = dataFolderPath(options);
  const service: Service = {
    name: `layover-${(definition?.name ?? 'tower').replace(/[^\w-]+/g, '_').slice(0, 40)}-${sha256(dataDir).slice(0, 6)}`,
    program: process.execPath,
    args: [
      ...[`--env-file=${environmentFileIn(dataDir)}`, realpathSync(process.argv[1] as string), 'serve'],
      ...[...(definition ? ['--config', config] : []), '--data-dir', dataDir, ...serveOptions],
    ],
    folder: definition ? dirname(config) : dataDir,
    dataDir,
    searchPath: process.env.PATH ?? '',
    stopSeconds: Math.ceil((definition ? longestRunMs(definition) : hourMs) / 1000) + marginSeconds,
  };
  const odd = [service.program, service.searchPath, ...service.args].find((text) => /\p{Cc}/u.test(text));
  if (odd) {
    const message = `${JSON.stringify(odd)} holds a control character, which no service entry can carry. Rename it.`;
    throw new LayoverError('invalid', message);
  }
  return service;
}

function install(options: Options, definition: Definition | undefined, entry: Entry): void {
  const { file, text, encoding, enable, disable } = entry;
  const environmentFile = environmentFileIn(ensureDataFolder(options));
  const wanted = definition ? variablesOf(definition).map(({ name }) => name) : [];
  const unset = prepareEnvironmentFile(environmentFile, wanted);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text, encoding);
  const commands = (lines: string[]) => lines.map((line) => `  ${line}`).join('\n');
  const missing = unset.length > 0 ? ` It has no value yet for ${listed(unset)}.` : '';
  const paragraphs = [
    `Wrote ${file}.`,
    `The Tower will take its variables from ${environmentFile}, and none from this shell.${missing}`,
    `Start it, and then run \`layover doctor\`:\n${commands(enable)}`,
    `To undo that, run this and delete the entry:\n${commands(disable)}`,
  ];
  if (options.json) printJson({ file, environmentFile, unset, enable, disable });
  else print(plain(paragraphs.join('\n\n')));
}

export function run(options: Options, serveOptions: string[]): void {
  const { config, configNamed } = options;
  const definition = configNamed || existsSync(config) ? loadDefinition(config) : undefined;
  const entry = entries[options.for](serviceFor(options, definition, serveOptions));
  if (!options.print) install(options, definition, entry);
  else if (options.json) printJson({ file: entry.file, text: entry.text });
  else print(plain(entry.text.trim()));
}
