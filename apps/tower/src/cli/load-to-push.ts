import type { Definition } from '@layover/config';
import type { GlobalOptions } from './action.ts';
import { compareWithLastSeen } from './last-seen.ts';
import { loadChecked, locate } from './load-definition.ts';

/** The local factory, for a command that is about to make it active. `warn` gets what `validate` would warn of. */
export async function loadToPush(
  options: GlobalOptions,
  warn: (warning: string) => void,
): Promise<Definition> {
  const { definition, findings } = loadChecked(options.config);
  const changes = await compareWithLastSeen(options, definition.source);
  for (const { severity, file, line, cause, fix } of locate(options.config, [...findings, ...changes])) {
    if (severity === 'warning') warn(`${file}:${line}: ${cause} ${fix}`);
  }
  return definition;
}
