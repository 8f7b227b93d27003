import { act } from '../act.ts';
import type { GlobalOptions } from '../action.ts';
import { readText } from '../read-text.ts';

export async function run(
  options: GlobalOptions & { body?: string; acknowledge?: boolean },
  id: string,
): Promise<void> {
  const body = options.body && (await readText(options.body));
  await act(options, `Approved ${id}.`, (api) =>
    api.inbox.approve.mutate({ id, body, acknowledge: options.acknowledge }),
  );
}
