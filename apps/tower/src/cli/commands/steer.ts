import { act } from '../act.ts';
import type { GlobalOptions } from '../action.ts';
import { readText } from '../read-text.ts';

export async function run(options: GlobalOptions, id: string, instruction: string): Promise<void> {
  const text = await readText(instruction);
  await act(options, `Steered ${id}. Its replacement gets your instruction.`, (api) =>
    api.runs.steer.mutate({ id, text }),
  );
}
