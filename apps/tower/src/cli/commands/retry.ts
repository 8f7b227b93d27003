import { act } from '../act.ts';
import type { GlobalOptions } from '../action.ts';

export async function run(options: GlobalOptions & { latest?: boolean }, id: string): Promise<void> {
  await act(options, `Retrying ${id}.`, (api) => api.runs.retry.mutate({ id, latest: options.latest }));
}
