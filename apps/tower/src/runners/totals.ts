import type { Conversation } from '@layover/db/schema';
import { addTokens, growth, noTokens, type TokensByModel } from './tokens.ts';

/** What a conversation has used over all its runs. */
export type Total = NonNullable<Conversation['total']>;

export const nothing: Total = { tokens: [] };

/** The part of a conversation's tokens that came after `before`. */
export function tokensSince(before: Total, now: TokensByModel): TokensByModel {
  const earlier = new Map(before.tokens);
  const added: TokensByModel = new Map();
  for (const [model, tokens] of now) addTokens(added, model, growth(tokens, earlier.get(model) ?? noTokens));
  return added;
}

/** What is older in the totals of the conversation `id`. If the CLI has begun another one, nothing is. */
export const totalBefore = (earlier: Conversation | undefined, id: string): Total =>
  (earlier?.id === id && earlier.total) || nothing;
