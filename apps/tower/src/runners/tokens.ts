import { countAt } from './json.ts';
import type { Tokens } from './types.ts';

export type TokensByModel = Map<string, Tokens>;

export const noTokens: Tokens = Object.freeze({ input: 0, output: 0, cacheRead: 0, cacheWrite: 0 });

export const combine = (a: Tokens, b: Tokens, merge: (a: number, b: number) => number): Tokens => ({
  input: merge(a.input, b.input),
  output: merge(a.output, b.output),
  cacheRead: merge(a.cacheRead, b.cacheRead),
  cacheWrite: merge(a.cacheWrite, b.cacheWrite),
});

export const plus = (a: Tokens, b: Tokens): Tokens => combine(a, b, (x, y) => x + y);

/** What a running total has grown by. */
export const growth = (now: Tokens, before: Tokens): Tokens =>
  combine(now, before, (x, y) => Math.max(0, x - y));

export const sizeOf = (tokens: Tokens): number =>
  tokens.input + tokens.output + tokens.cacheRead + tokens.cacheWrite;

export const totalOf = (byModel: TokensByModel): Tokens => [...byModel.values()].reduce(plus, noTokens);

export function tokensAt(value: unknown, paths: Partial<Record<keyof Tokens, string>>): Tokens {
  const count = (path: string | undefined) => (path === undefined ? 0 : countAt(value, path));
  return {
    input: count(paths.input),
    output: count(paths.output),
    cacheRead: count(paths.cacheRead),
    cacheWrite: count(paths.cacheWrite),
  };
}

/** For a CLI whose input count includes the cached tokens. */
export const withoutCached = (tokens: Tokens): Tokens => ({
  ...tokens,
  input: Math.max(0, tokens.input - tokens.cacheRead - tokens.cacheWrite),
});

const maxModels = 64;

export function addTokens(byModel: TokensByModel, model: string, tokens: Tokens): void {
  if (sizeOf(tokens) === 0) return;
  // Output must not be able to grow memory, so any further models are counted together.
  const key = byModel.has(model) || byModel.size < maxModels ? model.slice(0, 200) : '';
  byModel.set(key, plus(byModel.get(key) ?? noTokens, tokens));
}

/** Of two accounts of one run, the one that has seen more. The first wins a tie. */
export const fuller = (a: TokensByModel, b: TokensByModel): TokensByModel =>
  sizeOf(totalOf(b)) > sizeOf(totalOf(a)) ? b : a;
