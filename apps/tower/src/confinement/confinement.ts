import { mkdirSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { resolve } from 'node:path';
import type { Definition, Source } from '@layover/config';
import { isInside } from '@layover/config';
import { defaultDataRoot } from '../data-folder.ts';
import { loginFolder } from '../login-folder.ts';
import { type ProcessOptions, type RunProcess, startProcess } from '../processes/index.ts';
import { noteIfAbsent } from './absent-file.ts';
import { probeBubblewrap, type Unconfined } from './bubblewrap.ts';
import { mountsFor, type View } from './mounts.ts';
import { startConfined } from './start.ts';
import { trace } from './trace.ts';

export type ConfinementStatus = { confined: true } | ({ confined: false } & Unconfined);

interface Settings {
  dataDir: string;
  /** False starts runs with all the reach of the Tower's user. */
  confine?: boolean;
  /** The file that a restart would load, whether or not it exists. */
  config?: string;
  factory?: { source: Source };
}

/** What one process may have. */
export interface Grant extends Pick<View, 'reads' | 'writes'> {
  /** Its own factory first, then all others that it must not change. */
  definitions: [Definition, ...Definition[]];
}

const switchedOff: Unconfined = { cause: 'switched_off', detail: 'The Tower was started with --no-confine.' };

const filesOf = ({ dir, files }: Source): string[] => Object.keys(files).map((file) => resolve(dir, file));

/** All of `prompt_dir` is guarded, for prompts that are not pushed yet, unless runs need to write inside it. */
function pathsOf({ source, promptDir }: Definition, written: string[]): string[] {
  const real = trace(promptDir).target ?? promptDir;
  const isShared = [source.dir, ...written].some((path) => isInside(real, trace(path).target ?? path));
  return isShared ? filesOf(source) : [promptDir, ...filesOf(source)];
}

/** Starts the processes of runs: out of reach of the Tower's files and processes, where the machine allows it. */
export class Confinement {
  #sandbox: Promise<string[] | Unconfined> | undefined;
  /** Where hidden folders have been found. They stay hidden even if a link to them is changed. */
  readonly #found = new Set<string>();

  constructor(private readonly settings: Settings) {}

  #probe(): Promise<string[] | Unconfined> {
    this.#sandbox ??= this.settings.confine === false ? Promise.resolve(switchedOff) : probeBubblewrap();
    return this.#sandbox;
  }

  async status(): Promise<ConfinementStatus> {
    const sandbox = await this.#probe();
    return Array.isArray(sandbox) ? { confined: true } : { confined: false, ...sandbox };
  }

  async start(options: ProcessOptions, grant: Grant): Promise<RunProcess> {
    const sandbox = await this.#probe();
    if (!Array.isArray(sandbox)) return startProcess(options);
    const { dataDir, config } = this.settings;
    if (config) noteIfAbsent(dataDir, config);
    return startConfined([...sandbox, ...mountsFor(this.#viewFor(options, grant))], options);
  }

  #hidden(): string[] {
    const folders = [resolve(this.settings.dataDir), defaultDataRoot(), loginFolder()];
    for (const folder of folders) {
      try {
        // Only a folder that exists can be hidden, and someone may log in while the run is live.
        mkdirSync(folder, { recursive: true, mode: 0o700 });
      } catch {
        // Then nothing can be stored there either.
      }
      this.#found.add(trace(folder).target ?? folder);
    }
    return [...new Set([...folders, ...this.#found])];
  }

  #viewFor({ cwd }: ProcessOptions, { reads, writes, definitions }: Grant): View {
    const { config, factory } = this.settings;
    const communal = [homedir(), resolve(tmpdir())];
    const guarded = [
      ...(config ? [resolve(config)] : []),
      ...(factory ? filesOf(factory.source) : []),
      ...[...new Set(definitions)].flatMap((definition) => pathsOf(definition, [cwd, ...communal])),
    ];
    const needs = [...communal, definitions[0].source.dir, cwd];
    return { hidden: this.#hidden(), guarded: [...new Set(guarded)], reads, writes, needs, communal };
  }
}
