import type { GlobalOptions } from '../action.ts';
import { withTower } from '../connection/connect.ts';
import { oneLine, print, printJson } from '../output.ts';

export const run = (options: GlobalOptions, pipeline: string, position: 'on' | 'off'): Promise<void> =>
  withTower(options, async ({ api, factory }) => {
    const result = await api.factories.switchPipeline.mutate({
      factory: await factory(),
      pipeline,
      on: position === 'on',
    });
    if (options.json) printJson(result);
    else
      print(
        oneLine(`Pipeline ${pipeline} is ${position}.${result.on ? '' : ' What is under way finishes.'}`),
      );
  });
