import { DBOS } from '@dbos-inc/dbos-sdk';
import { runStep, serve, settings } from './peer.ts';

const queueName = 'steps';

const step = DBOS.registerWorkflow(
  async (body: string): Promise<void> => {
    const next = await DBOS.runStep(() => runStep(body), { name: 'process' });
    if (next) await enqueue(next);
  },
  { name: 'step' },
);
const enqueue = (body: string): Promise<unknown> => DBOS.startWorkflow(step, { queueName })(body);

DBOS.setConfig({ name: 'bench', systemDatabaseUrl: settings.databaseUrl, logLevel: 'error' });
await DBOS.launch();
// Its default is to look for work once a second.
await DBOS.registerQueue(queueName, { workerConcurrency: settings.slots, minPollingIntervalMs: 1 });

await serve(enqueue);
