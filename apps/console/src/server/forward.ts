const passedOn = [
  'accept',
  'authorization',
  'content-type',
  'cookie',
  'last-event-id',
  'origin',
  'trpc-accept',
  'x-forwarded-for',
  'x-forwarded-proto',
];
const ofOneConnection = [
  'connection',
  'keep-alive',
  'transfer-encoding',
  'content-length',
  'content-encoding',
];

/** Passes a request on to the Tower and streams its answer back, so that the browser sees one origin. */
export async function forward(request: Request): Promise<Response> {
  const { pathname, search } = new URL(request.url);
  const tower = (process.env.TOWER_URL || 'http://127.0.0.1:7878').replace(/\/+$/, '');
  const headers = new Headers([...request.headers].filter(([name]) => passedOn.includes(name)));
  // Never the client's own claim: a page can set that header, and the Tower refuses rebound names by it.
  headers.set('x-forwarded-host', request.headers.get('host') ?? '');
  const { method, body, signal } = request;
  const init = {
    method,
    headers,
    body,
    signal,
    duplex: 'half',
    redirect: 'manual',
    cache: 'no-store',
  } as const;
  try {
    const answer = await fetch(tower + pathname + search, init);
    const { readable, writable } = new TransformStream();
    // A Tower that dies in mid-stream just ends the stream. The page reconnects.
    answer.body?.pipeTo(writable, { preventAbort: true }).catch(() => writable.close().catch(() => {}));
    return new Response(answer.body && readable, {
      status: answer.status,
      headers: [...answer.headers].filter(([name]) => !ofOneConnection.includes(name)),
    });
  } catch {
    const message = 'The Tower does not answer. Check that it is running, and that TOWER_URL names it.';
    const error = { message, code: -32603, data: { code: 'BAD_GATEWAY', httpStatus: 502 } };
    return Response.json({ error }, { status: 502 });
  }
}
