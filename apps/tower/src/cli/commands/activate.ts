import type { GlobalOptions } from '../action.ts';
import { withTower } from '../connection/connect.ts';
import { printJson } from '../output.ts';
import { printActivation } from '../views/activation.ts';

export const run = (options: GlobalOptions & { acknowledge?: boolean }, version: string) =>
  withTower(options, async ({ api, factory }) => {
    const { acknowledge } = options;
    const result = await api.versions.activate.mutate({ factory: await factory(), version, acknowledge });
    if (options.json) printJson(result);
    else printActivation(result);
  });
