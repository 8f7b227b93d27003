import { Logger, run } from 'graphile-worker';
import { runStep, serve, settings } from './peer.ts';

const runner = await run({
  connectionString: settings.databaseUrl,
  concurrency: settings.slots,
  maxPoolSize: settings.slots + 4,
  noHandleSignals: true,
  logger: new Logger(() => () => {}),
  taskList: {
    async step(payload, { addJob }) {
      const body = await runStep((payload as { body: string }).body);
      if (body) await addJob('step', { body });
    },
  },
});

await serve((body) => runner.addJob('step', { body }));
