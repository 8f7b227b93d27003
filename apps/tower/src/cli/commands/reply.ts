import { act } from '../act.ts';
import type { GlobalOptions } from '../action.ts';
import { readText } from '../read-text.ts';

export async function run(options: GlobalOptions, id: string, answer: string): Promise<void> {
  const text = await readText(answer);
  await act(options, `Replied to ${id}.`, (api) => api.inbox.reply.mutate({ id, text }));
}
