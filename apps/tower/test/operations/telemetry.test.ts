import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { describeWithPostgres } from '@layover/db/testing';
import { expect, test } from 'vitest';
import { createProject } from '../support/cli.ts';
import { routes, startFactory } from '../support/tower.ts';

const sketch = {
  agents: { first: 'entry = true\nrunner = "paid"', second: '' },
  rest: routes('first -> second'),
};

describeWithPostgres('telemetry', () => {
  test('/metrics needs a token, and labels nothing with an id', async () => {
    await using factory = await startFactory('server', sketch);
    const { token } = await factory.api.tokens.create.mutate({ name: 'prometheus', role: 'viewer' });
    const ask = (secret: string) =>
      fetch(`${factory.tower.url}/metrics`, { headers: { authorization: `Bearer ${secret}` } });
    const scrape = async () => (await ask(token)).text();
    const id = await factory.trigger('first');
    const run = await factory.next('first');
    expect((await fetch(`${factory.tower.url}/metrics`)).status).toBe(401);
    expect((await ask(run.env.LAYOVER_TOKEN)).status).toBe(401);
    expect(await scrape()).toContain('layover_live_runs{factory="test"} 1');

    await run.spend(0.25);
    await run.exit();
    await factory.quiet(id);
    const text = await scrape();
    for (const line of [
      'layover_live_runs{factory="test"} 0',
      'layover_runs_total{factory="test",agent="first",status="succeeded"} 1',
      'layover_cost_usd_total{factory="test",agent="first",source="reported"} 0.25',
      'layover_itineraries_total{factory="test",state="finished"} 1',
      'layover_reserve_spent_usd{factory="test"} 0.25',
      'layover_database_up 1',
    ])
      expect(text.split('\n')).toContain(line);
    expect(text).not.toMatch(/"(itn|run)_/);
  });

  test("an itinerary's runs make one trace across a restart, in either encoding", async () => {
    const received: { type?: string; key?: unknown; body: Buffer }[] = [];
    const collector = createServer(async (request, response) => {
      received.push({
        type: request.headers['content-type'],
        key: request.headers['x-key'],
        body: await buffer(request),
      });
      response.end();
    }).listen(0, '127.0.0.1');
    await once(collector, 'listening');
    await using _ = { [Symbol.asyncDispose]: async () => void collector.close() };
    await using project = await createProject('server', sketch);
    const endpoint = {
      OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${(collector.address() as AddressInfo).port}`,
      OTEL_EXPORTER_OTLP_HEADERS: 'x-key=k',
    };
    const json = {
      env: { ...endpoint, OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json', OTEL_SERVICE_NAME: 'night' },
    };

    let tower = await project.serve([], json);
    await tower.api.itineraries.trigger.mutate({ name: 'first', body: 'private words' });
    const first = await project.next('first');
    await first.spend(0.25);
    await first.send('second', 'private words');
    await first.exit();
    await project.next('second');
    await project.json('stop', '--now');
    await tower.done;
    tower = await project.serve([], json);
    await (await project.next('second')).exit();
    await project.json('stop');
    await tower.done;

    const batches = received.splice(0).flatMap(({ body }) => JSON.parse(String(body)).resourceSpans);
    const spans = batches.flatMap((batch) => batch.scopeSpans[0].spans);
    const root = spans.find(({ name }) => name === 'itinerary first');
    expect(new Set(spans.map(({ traceId }) => traceId)).size).toBe(1);
    expect(
      spans
        .filter((span) => span !== root)
        .map(({ name, parentSpanId, status }) => [name, parentSpanId, status.message])
        .sort(),
    ).toEqual([
      ['invoke_agent first', root.spanId, undefined],
      ['invoke_agent second', root.spanId, undefined],
      ['invoke_agent second', root.spanId, 'interrupted'],
    ]);
    expect(root.attributes).toContainEqual({ key: 'layover.cost.usd', value: { doubleValue: 0.25 } });
    expect(batches[0].resource.attributes).toContainEqual({
      key: 'service.name',
      value: { stringValue: 'night' },
    });
    expect(JSON.stringify(batches)).not.toContain('private');

    for (const env of [{ ...endpoint, OTEL_SDK_DISABLED: 'true' }, endpoint]) {
      expect(received).toEqual([]);
      const command = project.start(['run', 'first', 'go'], { env });
      await (await project.next('first')).exit();
      await command.done;
    }
    expect(received[0]).toMatchObject({ type: 'application/x-protobuf', key: 'k' });
    expect(String(received[0]!.body)).toContain('invoke_agent first');
  });
});
