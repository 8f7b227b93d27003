import { isUnavailable } from '@layover/db';
import type { Logger } from 'pino';
import { type ErrorCode, LayoverError } from '../errors.ts';

/** What a caller may be told of an error. A fault of the Tower's own goes to the log, since it may quote a query. */
export function explainError(log: Logger, error: unknown): { code: ErrorCode | 'internal'; message: string } {
  if (error instanceof LayoverError) return error;
  if (isUnavailable(error)) {
    return {
      code: 'unavailable',
      message: 'The Tower cannot use its database just now. Try again in a moment.',
    };
  }
  log.error({ err: error }, 'A request failed');
  return { code: 'internal', message: 'The Tower met a fault of its own. Its log has the details.' };
}
