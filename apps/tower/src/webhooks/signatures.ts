import { createHash, createHmac, timingSafeEqual } from 'node:crypto';

const toleranceSeconds = 5 * 60;

/** What a good signature vouches for. `delivery` is the same whenever this event is delivered again. */
export interface Signed {
  scheme: 'github' | 'standard';
  delivery: string;
}

function isSame(given: string, expected: string): boolean {
  const [a, b] = [Buffer.from(given), Buffer.from(expected)];
  return a.length === b.length && timingSafeEqual(a, b);
}

/** Standard Webhooks' libraries read a secret as base64. One that cannot be is taken as it is written. */
function standardKey(secret: string): Buffer {
  const encoded = /^(?:whsec_)?((?:[A-Za-z\d+/]{2,})={0,2})$/.exec(secret.trim())?.[1];
  return encoded ? Buffer.from(encoded, 'base64') : Buffer.from(secret);
}

function standardSignature(secret: string, id: string, timestamp: string, body: Buffer | string): string {
  const hmac = createHmac('sha256', standardKey(secret)).update(`${id}.${timestamp}.`).update(body);
  return `v1,${hmac.digest('base64')}`;
}

export function standardHeaders(id: string, body: string, secret: string | undefined) {
  const timestamp = String(Math.floor(Date.now() / 1000));
  return {
    'webhook-id': id,
    'webhook-timestamp': timestamp,
    ...(secret && { 'webhook-signature': standardSignature(secret, id, timestamp, body) }),
  };
}

function verifyGitHub(secret: string, signature: string, body: Buffer): Signed | undefined {
  if (!isSame(signature, `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`))
    return undefined;
  // GitHub's delivery id is not signed, so anyone who has seen an event could send it again under a new one.
  return { scheme: 'github', delivery: `github:${createHash('sha256').update(body).digest('hex')}` };
}

function verifyStandard(secret: string, headers: Headers, body: Buffer): Signed | undefined {
  const id = headers.get('webhook-id');
  const timestamp = headers.get('webhook-timestamp') ?? '';
  const isFresh =
    /^\d+$/.test(timestamp) && Math.abs(Date.now() / 1000 - Number(timestamp)) <= toleranceSeconds;
  if (!id || !isFresh) return undefined;
  const expected = standardSignature(secret, id, timestamp, body);
  // A sender that is changing its secret signs with both.
  const given = headers.get('webhook-signature')?.split(' ') ?? [];
  return given.some((each) => isSame(each, expected))
    ? { scheme: 'standard', delivery: `standard:${id}` }
    : undefined;
}

/** Checks a request's signature over its bytes as they came. Undefined if it is missing, wrong or stale. */
export function verify(secret: string, headers: Headers, body: Buffer): Signed | undefined {
  const github = headers.get('x-hub-signature-256');
  return github === null ? verifyStandard(secret, headers, body) : verifyGitHub(secret, github, body);
}
