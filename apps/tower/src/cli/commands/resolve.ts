import { act } from '../act.ts';
import type { GlobalOptions } from '../action.ts';

export async function run(options: GlobalOptions, id: string): Promise<void> {
  await act(options, `Resolved ${id}.`, (api) => api.inbox.resolve.mutate({ id }));
}
