import type { GlobalOptions } from '../action.ts';
import { withTower } from '../connection/connect.ts';
import { loadToPush } from '../load-to-push.ts';
import { oneLine, printJson, printWarning } from '../output.ts';
import { printActivation } from '../views/activation.ts';
import { printWrapped } from '../views/layout.ts';

export async function run(options: GlobalOptions & { acknowledge?: boolean }): Promise<void> {
  const { source } = await loadToPush(options, printWarning);
  const pushed = await withTower(options, ({ api }) =>
    api.factories.push.mutate({ source, acknowledge: options.acknowledge }),
  );
  if (options.json) return printJson(pushed);
  for (const { severity, cause, fix } of pushed.findings) {
    if (severity === 'note') printWrapped(oneLine(`${cause} ${fix}`));
  }
  printActivation(pushed);
}
