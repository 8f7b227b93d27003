import { act } from '../act.ts';
import type { GlobalOptions } from '../action.ts';

export async function run(options: GlobalOptions & { reason?: string }, id: string): Promise<void> {
  await act(options, `Rejected ${id}.`, (api) => api.inbox.reject.mutate({ id, reason: options.reason }));
}
