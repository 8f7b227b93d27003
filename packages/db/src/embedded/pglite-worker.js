// The thread's code is JavaScript because Node loads it directly, also when the rest runs from source.
/** @import { Reply, Request } from './messages.ts' */
import { on } from 'node:events';
import { parentPort, workerData } from 'node:worker_threads';
import { messages, PGlite } from '@electric-sql/pglite';
import { DurableFS } from './durable-fs.js';
import { statementRunner } from './statements.js';

const port = /** @type {import('node:worker_threads').MessagePort} */ (parentPort);

const settings = {
  fsync: 'on',
  // The default, fdatasync, is another call that PGlite ignores.
  wal_sync_method: 'fsync',
  shared_buffers: '16MB',
  maintenance_work_mem: '16MB',
  min_wal_size: '32MB',
  max_wal_size: '64MB',
  TimeZone: 'UTC',
  log_min_messages: 'fatal',
  log_line_prefix: '',
};

/** @param {Reply} reply */
const post = (reply) => port.postMessage(reply);

/**
 * Ends this thread alone. PGlite would carry on after a crash, in an unknown state.
 * @param {string} message
 */
function die(message) {
  post({ type: 'fatal', message });
  process.exit(1);
}

const pg = await PGlite.create({
  fs: new DurableFS(workerData),
  startParams: [
    ...PGlite.defaultStartParams.filter((param) => param !== '-F'),
    ...Object.entries(settings).flatMap(([name, value]) => ['-c', `${name}=${value}`]),
  ],
  onStderr(line) {
    const [, reason] = /^(?:FATAL|PANIC): +(.*)/.exec(line) ?? [];
    if (reason) die(reason);
    return false;
  },
});

// PGlite also swallows a trap or a stack overflow in Postgres's code.
const step = pg.Module._PostgresMainLoopOnce;
pg.Module._PostgresMainLoopOnce = () => {
  try {
    step();
  } catch (error) {
    if (error instanceof Error) die(error.message);
    throw error;
  }
};

pg.onNotification((channel, payload) => post({ type: 'notify', channel, payload }));
const run = statementRunner(pg);
post({ type: 'done', results: [] });

for await (const [request] of /** @type {AsyncIterable<[Request]>} */ (on(port, 'message'))) {
  try {
    if (request === 'close') await pg.close();
    post({ type: 'done', results: request === 'close' ? [] : await run(request) });
  } catch (error) {
    if (!(error instanceof messages.DatabaseError)) throw error;
    const { code = '', message, detail, constraint } = error;
    post({ type: 'failed', code, message, detail, constraint_name: constraint });
  }
}
