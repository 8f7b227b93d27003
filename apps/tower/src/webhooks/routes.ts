import { Hono } from 'hono';
import { trpcCodes } from '../api/codes.ts';
import type { Tower } from '../context.ts';
import type { World } from '../engine/world.ts';
import { LayoverError } from '../errors.ts';
import { refusal } from '../http/refusal.ts';
import { Receiver } from './receiver.ts';

function webhookOf(world: World, factoryName: string, pipeline: string) {
  const factory = world.factories.get(factoryName);
  return factory?.versionId ? world.definitionOf(factory).pipelines.get(pipeline)?.webhook : undefined;
}

/** `/hooks/FACTORY/PIPELINE`. A caller is a stranger until its signature is checked, so no answer lists names. */
export function webhookRoutes(tower: Tower): Hono {
  const receivers = new Map<string, Receiver>();
  return new Hono().all('/:factory/:pipeline', async (c) => {
    if (c.req.method !== 'POST') return refusal(c, 'METHOD_NOT_SUPPORTED', 'Send events with POST.');
    const { factory, pipeline } = c.req.param();
    const body = Buffer.from(await c.req.arrayBuffer());
    const webhook = await tower.engine.read((world) => webhookOf(world, factory, pipeline));
    if (!webhook) {
      return refusal(
        c,
        'NOT_FOUND',
        'There is no webhook here. Use /hooks/FACTORY/PIPELINE, for a pipeline with trigger.webhook.',
      );
    }
    const name = `${factory}/${pipeline}`;
    const receiver = receivers.get(name) ?? new Receiver(tower, factory, pipeline);
    receivers.set(name, receiver);
    try {
      return c.json(await receiver.receive(webhook, c.req.raw.headers, body));
    } catch (error) {
      if (error instanceof LayoverError) return refusal(c, trpcCodes[error.code], error.message);
      throw error;
    }
  });
}
