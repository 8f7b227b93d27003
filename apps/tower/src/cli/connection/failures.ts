import { isTRPCClientError } from '@trpc/client';
import type { AppRouter } from '../../api/client.ts';
import { trpcCodes } from '../../api/codes.ts';
import { type ErrorCode, LayoverError } from '../../errors.ts';
import type { Address } from './locate.ts';

const rootCause = (error: Error): Error => (error.cause instanceof Error ? rootCause(error.cause) : error);

export const isUnanswered = (error: unknown): boolean => isTRPCClientError<AppRouter>(error) && !error.data;

/** The Tower or its database is away, which may pass. */
export const isOutage = (error: unknown): boolean =>
  isTRPCClientError<AppRouter>(error)
    ? !error.data || error.data.code === 'SERVICE_UNAVAILABLE'
    : error instanceof LayoverError && error.code === 'unavailable';

/** Turns what the tRPC client threw into a sentence with a fix, under the code that the Tower gave. */
export function explainFailure(error: unknown, { url, token }: Address): unknown {
  if (!isTRPCClientError<AppRouter>(error)) return error;
  const refusal = (code: ErrorCode, message: string) => new LayoverError(code, message, { cause: error });
  const { status } = (error.meta?.response ?? error.cause ?? {}) as { status?: number };
  if (!error.data) {
    if (status === 413)
      return refusal('too_large', 'This request is too large for the Tower. Send less at once.');
    if (status && status >= 502)
      return refusal(
        'unavailable',
        `The proxy at ${url} cannot reach the Tower (HTTP ${status}). See that it is serving.`,
      );
    return refusal(
      'unavailable',
      status || error.cause instanceof SyntaxError
        ? `What answers at ${url} is not a Tower. Check --url or LAYOVER_URL.`
        : `No Tower answers at ${url} (${rootCause(error).message || 'no connection'}). Check the address, or start one with \`layover serve\`.`,
    );
  }
  const given = error.data.code;
  if (given === 'UNAUTHORIZED' && error.data.path !== 'auth.token') {
    const cause = token ? 'refused the token' : 'needs a token';
    return refusal(
      'unauthorized',
      `The Tower at ${url} ${cause}. Run \`layover login\`, or set LAYOVER_API_TOKEN to a valid one.`,
    );
  }
  const [code] = Object.entries(trpcCodes).find(([, key]) => key === given) ?? [];
  return code && code !== 'internal' ? refusal(code as ErrorCode, error.message) : error;
}
