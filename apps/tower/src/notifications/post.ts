import type { Notify } from '@layover/config';
import type { Tower } from '../context.ts';
import { textAt } from '../runners/json.ts';
import { standardHeaders } from '../webhooks/signatures.ts';
import { bodyOf } from './formats.ts';
import type { Notice } from './notice.ts';

const timeoutMs = 10_000;

/** It never quotes the URL or an error's own words, which may hold the URL. `lasting`: waiting will not mend it. */
export interface Undelivered {
  cause: string;
  lasting?: boolean;
}

export async function post(
  { env, publicUrl }: Tower,
  { urlFrom, secretFrom, format }: Notify,
  { id, notice }: { id: string; notice: Notice },
  hurry: AbortSignal,
): Promise<Undelivered | undefined> {
  const unset = [urlFrom, secretFrom].find((name) => name !== undefined && !env[name]?.trim());
  if (unset)
    return { cause: `The Tower's environment lacks ${unset}. Set it, and restart the Tower.`, lasting: true };
  const url = URL.parse(env[urlFrom] ?? '');
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    const cause = `${urlFrom} must be an http or https URL with no user or password. Correct it, and restart the Tower.`;
    return { cause, lasting: true };
  }
  const body = bodyOf(notice, format, publicUrl);
  const stop = new AbortController();
  const abort = () => stop.abort();
  const timer = setTimeout(abort, timeoutMs);
  hurry.addEventListener('abort', abort);
  try {
    const response = await fetch(url, {
      method: 'POST',
      headers: {
        'content-type': 'application/json',
        ...standardHeaders(id, body, secretFrom && env[secretFrom]),
      },
      body,
      redirect: 'manual',
      signal: stop.signal,
    });
    await response.body?.cancel().catch(() => {});
    if (response.ok) return undefined;
    const note = response.status < 400 ? ', a redirect, which is never followed' : '';
    return { cause: `The receiver answered ${response.status}${note}.` };
  } catch (error) {
    const reason = stop.signal.aborted ? 'no answer in time' : textAt(error, 'cause.code') || 'no connection';
    return { cause: `The receiver could not be reached (${reason}).` };
  } finally {
    clearTimeout(timer);
    hurry.removeEventListener('abort', abort);
  }
}
