import { act } from '../act.ts';
import type { GlobalOptions } from '../action.ts';

interface Options extends GlobalOptions {
  hops?: number;
  fuel?: number;
  runs?: number;
  spawns?: number;
}

export async function run(options: Options, id: string): Promise<void> {
  const { hops, fuel: fuelUsd, runs, spawns } = options;
  await act(options, `Extended ${id}.`, (api) =>
    api.itineraries.extend.mutate({ id, hops, fuelUsd, runs, spawns }),
  );
}
