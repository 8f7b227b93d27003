import type { ServerResponse } from 'node:http';
import { PassThrough, Readable } from 'node:stream';
import { type Actor, audit } from '../accounts/actor.ts';
import type { Tower } from '../context.ts';
import { messageOf } from '../errors.ts';
import { takeBackup } from './take.ts';

/** A reader that has stalled must not hold a snapshot for ever. */
const silenceMs = 5 * 60_000;

const busy = new WeakSet<Tower>();

const refusal = (status: number, error: string): Response => Response.json({ error }, { status });

/** Answers once the snapshot is ready. A later fault cuts the connection, so that nobody takes a part for the whole. */
export async function backupEndpoint(
  tower: Tower,
  actor: Actor,
  outgoing: ServerResponse,
): Promise<Response> {
  const body = new PassThrough();
  const gone = new AbortController();
  outgoing.once('close', () => gone.abort());
  if (busy.has(tower)) return refusal(409, 'This Tower is taking a backup already. Wait for it to end.');
  busy.add(tower);
  return new Promise((answer) => {
    let hasBegun = false;
    function begin(): PassThrough {
      hasBegun = true;
      outgoing.setTimeout(silenceMs, () => outgoing.destroy());
      const headers = { 'content-type': 'application/gzip', 'cache-control': 'no-store, no-transform' };
      answer(new Response(Readable.toWeb(body) as ReadableStream, { headers }));
      return body;
    }
    tower.engine
      .decide((turn) => audit(turn, actor, 'backup.take'))
      .then(() => takeBackup(tower, begin, gone.signal))
      .finally(() => busy.delete(tower))
      .then(() => {
        body.end();
        tower.log.info({ by: actor.name }, 'A backup was taken');
      })
      .catch((err) => {
        tower.log.warn({ err }, 'A backup was not completed');
        if (hasBegun) outgoing.destroy();
        else
          answer(
            refusal(503, `The Tower could not take a snapshot (${messageOf(err)}). Run \`layover doctor\`.`),
          );
      });
  });
}
