import { act } from '../act.ts';
import type { GlobalOptions } from '../action.ts';

export async function run(options: GlobalOptions, id: string): Promise<void> {
  await act(options, `Cancelled ${id}.`, (api) => api.itineraries.cancel.mutate({ id }));
}
