import type { GlobalOptions } from '../action.ts';
import { withTower } from '../connection/connect.ts';
import { loadToPush } from '../load-to-push.ts';
import { oneLine, printJson, printWarning } from '../output.ts';
import { printWrapped } from '../views/layout.ts';

export async function run(options: GlobalOptions & { acknowledge?: boolean }): Promise<void> {
  const { source } = await loadToPush(options, printWarning);
  const pushed = await withTower(options, ({ api }) =>
    api.factories.push.mutate({ source, acknowledge: options.acknowledge }),
  );
  if (options.json) return printJson(pushed);
  const version = oneLine(`Version ${pushed.hash.slice(0, 12)} of ${pushed.factory}`);
  printWrapped(
    pushed.changed
      ? `${version} is now active. Work under way keeps its own.`
      : `${version} is already active.`,
  );
  for (const name of pushed.switchedOff) {
    printWrapped(oneLine(`The pipelines of ${name}, the file's former name, were switched off.`));
  }
}
