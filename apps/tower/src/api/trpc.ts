import { initTRPC, TRPCError } from '@trpc/server';
import * as z from 'zod';
import type { Role } from '../accounts/actor.ts';
import { requireRole } from '../accounts/require-role.ts';
import { checkInScope } from '../accounts/scope.ts';
import type { Tower } from '../context.ts';
import { LayoverError } from '../errors.ts';
import { explainError } from '../http/explain-error.ts';
import type { Visit } from '../http/visit.ts';
import { trpcCodes } from './codes.ts';
import { byId } from './inputs.ts';

export interface Context {
  tower: Tower;
  visit: Visit;
}

const t = initTRPC.context<Context>().create({
  // Keeps stack traces out of answers.
  isDev: false,
  sse: { ping: { enabled: true, intervalMs: 5000 }, client: { reconnectAfterInactivityMs: 15_000 } },
});

export function toTrpcError({ log }: Tower, error: unknown): TRPCError {
  const cause = error instanceof TRPCError ? error.cause : error;
  if (cause instanceof z.ZodError) {
    const problems = cause.issues.map(({ path, message }) => `${path.join('.') || 'input'}: ${message}`);
    return new TRPCError({ code: 'BAD_REQUEST', message: problems.join('\n') });
  }
  if (error instanceof TRPCError && error.code !== 'INTERNAL_SERVER_ERROR') return error;
  const { code, message } = explainError(log, cause ?? error);
  return new TRPCError({ code: trpcCodes[code], message });
}

/** For anyone, signed in or not. */
export const open = t.procedure.use(async ({ ctx, next }) => {
  const result = await next();
  if (!result.ok) throw toTrpcError(ctx.tower, result.error);
  return result;
});

/** A stream outlives the middleware, so its errors are explained, and its subscriber's rights watched, here. */
async function* supervised({ tower }: Context, stream: AsyncIterable<unknown>) {
  try {
    yield* stream;
    // Clients reconnect after this error, whereas a stream that just ended would look complete.
    if (tower.closing.aborted) throw new LayoverError('unavailable', 'The Tower is stopping.');
  } catch (error) {
    throw toTrpcError(tower, error);
  }
}

const needing = (role: Role, { limitedTokens = false } = {}) =>
  open.use(async ({ ctx, type, next }) => {
    const actor = requireRole(await ctx.visit.actor(), role, { limitedTokens });
    const result = await next({ ctx: { actor } });
    if (!result.ok || type !== 'subscription') return result;
    const stream = ctx.visit.whileAllowed(actor, result.data as AsyncIterable<unknown>);
    return { ...result, data: supervised(ctx, stream) };
  });

export const { router } = t;

/** These three refuse a token that is limited to a pipeline. */
export const viewer = needing('viewer');
export const operator = needing('operator');
export const admin = needing('admin');

/** These two let it in, so the procedure has to apply `ctx.actor.scope`. */
export const scopedViewer = needing('viewer', { limitedTokens: true });
export const scopedOperator = needing('operator', { limitedTokens: true });

/** Reads an itinerary, or something in one, by `id`. For a limited token, other pipelines' work does not exist. */
export const workViewer = scopedViewer.input(byId).use(async ({ ctx: { tower, actor }, input, next }) => {
  if (actor.scope) await checkInScope(tower.db, actor.scope, input.id);
  return next();
});
