import type { GlobalOptions } from '../action.ts';
import { withTower } from '../connection/connect.ts';
import { oneLine, print, printJson } from '../output.ts';

export const run = (options: GlobalOptions & { acknowledge?: boolean }, version: string) =>
  withTower(options, async ({ api, factory }) => {
    const { acknowledge } = options;
    const result = await api.versions.activate.mutate({ factory: await factory(), version, acknowledge });
    if (options.json) return printJson(result);
    const standing = result.changed ? 'is now active' : 'was active already';
    print(`Version ${result.hash.slice(0, 12)} of ${oneLine(result.factory)} ${standing}.`);
    for (const name of result.switchedOff)
      print(`The pipelines of ${oneLine(name)}, which came from the same file, are switched off.`);
  });
