import type { Webhook } from '@layover/config';
import type { Tower } from '../context.ts';
import type { Concern } from '../engine/state.ts';
import { LayoverError, messageOf } from '../errors.ts';
import { floodCounter } from '../inbox/incidents.ts';
import { TopicUnclaimed } from '../itineraries/trigger.rules.ts';
import { type Triggered, triggerWork } from '../itineraries/trigger.ts';
import { textAt } from '../runners/json.ts';
import { decodeEvent, whyIgnored, workFor } from './event.ts';
import { verify } from './signatures.ts';

export type Receipt = Triggered | { outcome: 'ignored'; reason: string };

const ignored = (reason: string): Receipt => ({ outcome: 'ignored', reason });

/** Takes one pipeline's events. A receipt is given only once the event is stored, or is of no use. */
export class Receiver {
  readonly #counters = new Map<string, () => void>();
  #hasSeenSecret = false;

  constructor(
    private readonly tower: Tower,
    private readonly factory: string,
    private readonly pipeline: string,
  ) {}

  async receive(webhook: Webhook, headers: Headers, body: Buffer): Promise<Receipt> {
    const signed = verify(await this.#secretOf(webhook), headers, body);
    if (!signed) throw this.#wronglySigned(webhook);
    const fields = decodeEvent(body);
    const isGitHub = signed.scheme === 'github';
    const type = isGitHub ? (headers.get('x-github-event') ?? '') : textAt(fields, 'type');
    const reason =
      isGitHub && type === 'ping'
        ? 'This is a ping. Its signature is right.'
        : whyIgnored(webhook, type, fields);
    if (reason) return ignored(reason);
    return triggerWork(this.tower, {
      ...(await this.#workFor(webhook, type, fields)),
      factory: this.factory,
      name: this.pipeline,
      origin: 'webhook',
      by: 'webhook',
      delivery: signed.delivery,
      wakeOnly: webhook.wakeOnly,
    }).catch((error) => {
      if (error instanceof TopicUnclaimed) return ignored(error.message);
      throw error;
    });
  }

  #about(cause: string) {
    const { factory, pipeline } = this;
    return {
      key: `webhook-${cause}:${factory}:${pipeline}`,
      factory,
      subject: pipeline,
      category: 'webhook',
    };
  }

  /** Anyone can cause these, so they are gathered and not written one by one. */
  #count(concern: Concern): void {
    const count = this.#counters.get(concern.summary) ?? floodCounter(this.tower, concern);
    this.#counters.set(concern.summary, count);
    count();
  }

  async #secretOf({ secretFrom }: Webhook): Promise<string> {
    const secret = this.tower.env[secretFrom];
    const about = this.#about('secret');
    if (secret?.trim()) {
      if (!this.#hasSeenSecret)
        await this.tower.engine.decide((turn) => turn.records.inbox.push({ settle: about.key }));
      this.#hasSeenSecret = true;
      return secret;
    }
    this.#hasSeenSecret = false;
    this.#count({
      ...about,
      kind: 'help',
      summary: `Pipeline ${this.pipeline} refuses every event: the Tower's environment lacks ${secretFrom}.`,
      detail:
        'Set it to the signing secret, restart the Tower, and have the sender deliver its events again.',
    });
    throw new LayoverError(
      'unavailable',
      "This webhook has no secret yet, so it takes no event. The Tower's inbox says how to set one.",
    );
  }

  #wronglySigned({ secretFrom }: Webhook): LayoverError {
    this.#count({
      ...this.#about('signature'),
      kind: 'incident',
      summary: `An event for pipeline ${this.pipeline} was refused: its signature was missing, wrong or stale.`,
      detail: `If the sender is yours, check its clock, and that it signs with the secret in ${secretFrom}.`,
    });
    return new LayoverError(
      'unauthorized',
      'The signature is missing, wrong or over five minutes old. Sign as GitHub (X-Hub-Signature-256) or Standard Webhooks do, with the secret that the Tower has.',
    );
  }

  async #workFor(webhook: Webhook, type: string, fields: object) {
    try {
      return workFor(webhook, type, fields);
    } catch (error) {
      const raise: Concern = {
        ...this.#about('template'),
        kind: 'help',
        summary: `Pipeline ${this.pipeline} refused an event that does not fit its templates.`,
        detail: `${messageOf(error)} Then push the file, and have the sender deliver the event again.`,
      };
      await this.tower.engine.decide((turn) => turn.records.inbox.push({ raise }));
      throw error;
    }
  }
}
