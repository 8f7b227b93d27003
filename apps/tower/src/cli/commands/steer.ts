import type { GlobalOptions } from '../action.ts';
import { withTower } from '../connection/connect.ts';
import { readText } from '../read-text.ts';
import { printActed } from '../views/acted.ts';

export async function run(options: GlobalOptions, id: string, instruction: string): Promise<void> {
  const text = await readText(instruction);
  await withTower(options, async (tower) => {
    const result = await tower.api.runs.steer.mutate({ id, text });
    await printActed(options, tower, `Steered ${id}. Its replacement gets your instruction.`, result);
  });
}
