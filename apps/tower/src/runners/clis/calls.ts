import { addTokens, growth, noTokens, plus, type TokensByModel } from '../tokens.ts';
import type { Tokens } from '../types.ts';

const remembered = 256;

/** Adds up model calls that are each announced several times, with counts that only grow. */
export function callTally() {
  const total: TokensByModel = new Map();
  const recent = new Map<string, { model: string; tokens: Tokens }>();
  return {
    total,
    /** Returns what this announcement added. A call keeps the model that it first named. */
    see(id: string, named: string, tokens: Tokens): { model: string; added: Tokens } {
      const call = recent.get(id) ?? { model: named, tokens: noTokens };
      const added = growth(tokens, call.tokens);
      recent.set(id, { model: call.model, tokens: plus(call.tokens, added) });
      if (recent.size > remembered) recent.delete(recent.keys().next().value ?? '');
      addTokens(total, call.model, added);
      return { model: call.model, added };
    },
  };
}
