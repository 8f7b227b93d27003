import {
  type AgentSettings,
  type Definition,
  isFree,
  type Micros,
  type Rate,
  toMicros,
} from '@layover/config';
import { noTokens, sizeOf, totalOf } from '../runners/tokens.ts';
import type { Tokens, Usage } from '../runners/types.ts';

export interface Price {
  /** What the books show. It is 0 when the source is `unreported`. */
  micros: Micros;
  source: 'reported' | 'estimated' | 'unreported';
  /** The best known figure, which the rails count. */
  metered: Micros;
  tokens: Tokens;
}

interface Pricing {
  definition: Definition;
  agent: AgentSettings;
}

/** What the rails count for a model with no known price. It is high so that they stop too early, not too late. */
const fallbackRate: Rate = { input: 15, output: 75, cacheRead: 1.5, cacheWrite: 18.75 };

/** A billion dollars. Sums of figures below it stay exact. */
const maxMicros = 1e15;

/** Claude Code's default models are newer than the list. It charges for them what the list has for these. */
const pricedLike = new Map([
  ['claude-opus-5-6', 'claude-opus-5-5'],
  ['claude-sonnet-5-6', 'claude-sonnet-5-5'],
]);

const listedRates = new Map<string, Rate | undefined>();

async function lookUpRate(model: string): Promise<Rate | undefined> {
  const { calcPrice } = await import('@pydantic/genai-prices');
  // A small sample gives the base price. Tiers apply to one long call, and a run's total would trip them wrongly.
  const sample = 1000;
  const rateAs = (name: string, providerId?: string): Rate | undefined => {
    const price = (usage: Record<string, number>) =>
      ((calcPrice(usage, name, { providerId })?.total_price ?? Number.NaN) * 1e6) / sample;
    const rate = {
      input: price({ input_tokens: sample }),
      output: price({ output_tokens: sample }),
      cacheRead: price({ input_tokens: sample, cache_read_tokens: sample }),
      cacheWrite: price({ input_tokens: sample, cache_write_tokens: sample }),
    };
    return rate.output > 0 ? rate : undefined;
  };
  const [provider, ...rest] = model.split('/');
  const name = bareName(model);
  const like = pricedLike.get(name);
  return (
    (rest.length > 0 ? rateAs(rest.join('/'), provider) : undefined) ??
    rateAs(name) ??
    (like ? rateAs(like) : undefined)
  );
}

/** `anthropic/claude-sonnet-4-5[1m]` is `claude-sonnet-4-5`. */
const bareName = (model: string): string => model.slice(model.lastIndexOf('/') + 1).replace(/\[1m\]$/i, '');

async function listedRate(model: string): Promise<Rate | undefined> {
  if (model !== '' && !listedRates.has(model)) listedRates.set(model, await lookUpRate(model));
  return listedRates.get(model);
}

/** A service may add a date to the name that the user knows. */
const ownRate = (model: string, { rates }: Definition): Rate | undefined =>
  rates.get(model) ?? rates.get(bareName(model)) ?? rates.get(model.replace(/-\d{4}-?\d\d-?\d\d$/, ''));

/** Dollars per million tokens are micros per token. */
const costAt = (rate: Rate, tokens: Tokens): number =>
  tokens.input * rate.input +
  tokens.output * rate.output +
  tokens.cacheRead * rate.cacheRead +
  tokens.cacheWrite * rate.cacheWrite;

/** `known` is the cost of the models that have a price, and `fallback` that of the others. */
async function estimate(usage: Usage, { definition, agent }: Pricing) {
  const asked = agent.model ?? '';
  let known = 0;
  let fallback = 0;
  for (const [model, tokens] of usage.tokensByModel) {
    if (sizeOf(tokens) === 0) continue;
    const name = model || asked;
    // A run's only model is the one that was asked for, whatever an alias or a gateway made of its name.
    const alias = usage.tokensByModel.size === 1 ? asked : name;
    const rate = ownRate(name, definition) ?? ownRate(alias, definition) ?? (await listedRate(name));
    if (rate) known += costAt(rate, tokens);
    else fallback += costAt(fallbackRate, tokens);
  }
  return {
    known: Math.min(Math.round(known), maxMicros),
    fallback: Math.min(Math.round(fallback), maxMicros),
  };
}

/** Undefined for a figure that cannot be an amount of money. */
function amount(usd: number | undefined): Micros | undefined {
  return usd !== undefined && usd >= 0 && toMicros(usd) <= maxMicros ? toMicros(usd) : undefined;
}

export async function priceUsage(usage: Usage, pricing: Pricing): Promise<Price> {
  if (isFree(pricing.agent)) return { micros: 0, source: 'reported', metered: 0, tokens: noTokens };
  const tokens = totalOf(usage.tokensByModel);
  const hasTokens = sizeOf(tokens) > 0;
  const { known, fallback } = await estimate(usage, pricing);
  const price = (source: Price['source'], micros: Micros, metered = micros): Price => ({
    micros,
    source,
    metered: Math.max(metered, amount(usage.partialUsd) ?? 0),
    tokens,
  });

  const { usdPerCredit } = pricing.definition.copilot;
  const printed = usage.usd ?? (usage.credits === undefined ? undefined : usage.credits * usdPerCredit);
  const report = amount(printed);
  if (report !== undefined && !(printed === 0 && hasTokens) && report * 10 >= known) {
    return price('reported', report);
  }
  // Where `[rates]` says that a model is free, $0 is no sign of a fault.
  const refused = printed !== undefined && !(printed === 0 && known === 0);
  if (!refused && hasTokens) {
    const estimated = fallback === 0 ? known : amount(usage.guessedUsd) || undefined;
    if (estimated !== undefined) return price('estimated', Math.max(estimated, known));
  }
  return price('unreported', 0, Math.max(report ?? 0, known + fallback));
}
