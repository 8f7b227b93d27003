import type { MiddlewareHandler } from 'hono';
import type { Actor, Role } from '../accounts/actor.ts';
import { requireRole } from '../accounts/require-role.ts';
import { trpcCodes } from '../api/codes.ts';
import type { Tower } from '../context.ts';
import { LayoverError } from '../errors.ts';
import { tokenRefused } from './bearer.ts';
import { refusal } from './refusal.ts';
import { type Gate, Visit } from './visit.ts';

/** Guards a route outside tRPC by the same roles. */
export const permit =
  (tower: Tower, gate: Gate, role: Role): MiddlewareHandler<{ Variables: { actor: Actor } }> =>
  async (c, next) => {
    try {
      c.set('actor', requireRole(await new Visit(tower, gate, c).actor(), role));
    } catch (error) {
      if (!(error instanceof LayoverError)) throw error;
      return error.code === 'unauthorized'
        ? tokenRefused(error.message)
        : refusal(c, trpcCodes[error.code], error.message);
    }
    return next();
  };
