import { TRPCError } from '@trpc/server';
import { getHTTPStatusCodeFromError } from '@trpc/server/http';
import { type TRPC_ERROR_CODE_KEY, TRPC_ERROR_CODES_BY_KEY } from '@trpc/server/rpc';
import type { Context } from 'hono';

/** An answer from in front of the routes. Under `/trpc` it has tRPC's shape, so that clients show its message. */
export function refusal(c: Context, code: TRPC_ERROR_CODE_KEY, message: string): Response {
  const httpStatus = getHTTPStatusCodeFromError(new TRPCError({ code }));
  const error = c.req.path.startsWith('/trpc/')
    ? { message, code: TRPC_ERROR_CODES_BY_KEY[code], data: { code, httpStatus } }
    : message;
  return Response.json({ error }, { status: httpStatus });
}
