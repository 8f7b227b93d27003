import { createHash } from 'node:crypto';
import { isAbsolute } from 'node:path';
import { buildDefinition } from './build/definition.ts';
import type { Definition, Source } from './definition.ts';
import { DefinitionError, type KeyPath, quote } from './findings.ts';
import { textOf } from './includes.ts';
import { limits } from './limits.ts';
import { type Conformed, conform } from './schema/conform.ts';
import { lineFinder, readToml } from './toml.ts';

export interface Draft extends Conformed {
  /** Built from whatever could be read. */
  definition: Definition;
}

export function draftDefinition(source: Source): Draft {
  const text = textOf(source, source.main);
  if (text === undefined) {
    throw new DefinitionError(source.main, 1, "The factory's file is not among the files.", 'Include it.');
  }
  if (!isAbsolute(source.dir) || source.dir.includes('\0')) {
    const cause = `The factory's folder ${quote(source.dir)} is not an absolute path.`;
    throw new DefinitionError(source.main, 1, cause, "Give the folder's full path on the Tower's machine.");
  }
  const conformed = conform(readToml(source.main, text));
  for (const table of ['agents', 'pipelines', 'routes'] as const) {
    if (Object.keys(conformed.file[table] ?? {}).length <= limits[table]) continue;
    const cause = `A factory can have at most ${limits[table]} ${table}.`;
    throw new DefinitionError(source.main, 1, cause, 'Split it into several factories.');
  }
  return { ...conformed, definition: buildDefinition(source, conformed.file) };
}

/** Opens a stored version. It skips the rules, so that stricter ones never lock out an old version. */
export function parseDefinition(source: Source): Definition {
  const {
    definition,
    unreadable: [problem],
  } = draftDefinition(source);
  if (!problem) return definition;
  const line = lineFinder(textOf(source, source.main) ?? '')(problem.at as KeyPath);
  throw new DefinitionError(source.main, line, problem.cause, problem.fix);
}

/** SHA-256, in hex, of the files' names and text. The folder is left out, so a moved factory is the same. */
export function hashSource({ main, files }: Source): string {
  const sorted = Object.entries(files).sort(([a], [b]) => (a < b ? -1 : 1));
  return createHash('sha256')
    .update(JSON.stringify([main, sorted]))
    .digest('hex');
}
