import { maxRequestBytes } from '@layover/mcp';
import type { MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { refusal } from './refusal.ts';

const limit = bodyLimit({
  maxSize: maxRequestBytes,
  onError: (c) =>
    refusal(c, 'PAYLOAD_TOO_LARGE', 'This request is over the limit of 16 MiB. Send less at once.'),
});

/** Hono's check opens each body as a web stream. Node already holds a request to the length that it states. */
export const limitSize: MiddlewareHandler = (c, next) =>
  Number(c.req.header('content-length')) <= maxRequestBytes ? next() : limit(c, next);
