import { initTRPC, TRPCError } from '@trpc/server';
import * as z from 'zod';
import { type Actor, type Role, roles } from '../accounts/actor.ts';
import type { Tower } from '../context.ts';
import { LayoverError } from '../errors.ts';
import { explainError } from '../http/explain-error.ts';
import { trpcCodes } from './codes.ts';

export interface Context {
  tower: Tower;
  actor: Actor | undefined;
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

const explained = t.procedure.use(async ({ ctx, next }) => {
  const result = await next();
  if (!result.ok) throw toTrpcError(ctx.tower, result.error);
  return result;
});

const needing = (role: Role) =>
  explained.use(({ ctx: { actor }, next }) => {
    if (!actor)
      throw new LayoverError(
        'unauthorized',
        'This needs a valid token. Set LAYOVER_API_TOKEN, or use --data-dir.',
      );
    if (roles.indexOf(actor.role) < roles.indexOf(role)) {
      throw new LayoverError(
        'forbidden',
        `This needs the ${role} role, and yours is ${actor.role}. Ask an admin.`,
      );
    }
    return next({ ctx: { actor } });
  });

export const { router } = t;
export const viewer = needing('viewer');
export const operator = needing('operator');
export const admin = needing('admin');
