import { toUsd } from '@layover/config';
import { ROOT_CONTEXT, type Span, SpanStatusCode, TraceFlags, trace } from '@opentelemetry/api';
import { OTLPTraceExporter as JsonExporter } from '@opentelemetry/exporter-trace-otlp-http';
import { OTLPTraceExporter as ProtobufExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import {
  defaultResource,
  detectResources,
  envDetector,
  resourceFromAttributes,
} from '@opentelemetry/resources';
import { BasicTracerProvider, BatchSpanProcessor, type SpanExporter } from '@opentelemetry/sdk-trace-base';
import manifest from '../../package.json' with { type: 'json' };
import type { Tower } from '../context.ts';
import type { Itinerary, Run } from '../engine/state.ts';
import { sha256 } from '../ids.ts';
import { endedBadly } from '../itineraries/concerns.rules.ts';

/** Ids follow from Layover's own, so every Tower, before and after a restart, adds to the same trace. */
const idsOf = (id: string) => ({ traceId: sha256(id).slice(0, 32), spanId: sha256(id).slice(32, 48) });

const aboutItinerary = ({ id, rootId, factory, pipeline }: Itinerary) => ({
  'layover.itinerary.id': id,
  'layover.root.id': rootId,
  'layover.factory': factory,
  'layover.pipeline': pipeline ?? undefined,
});

const aboutCost = ({ cost, costSource }: Run | Itinerary) => ({
  'layover.cost.usd': toUsd(cost),
  'layover.cost.source': costSource,
});

const aboutRun = (run: Run) => ({
  'gen_ai.operation.name': 'invoke_agent',
  'gen_ai.agent.name': run.agent,
  'gen_ai.request.model': run.model ?? undefined,
  'gen_ai.usage.input_tokens': run.tokens.input + run.tokens.cacheRead + run.tokens.cacheWrite,
  'gen_ai.usage.output_tokens': run.tokens.output,
  'layover.run.id': run.id,
  'layover.run.status': run.status,
  'layover.run.attempt': run.attempt,
  'layover.runner': run.runner,
  ...aboutCost(run),
});

function finish(span: Span, endedAt: number, failure: string | false): void {
  if (failure) span.setStatus({ code: SpanStatusCode.ERROR, message: failure });
  span.end(new Date(endedAt));
}

/** The SDK says nothing of spans that it could not send. */
function loggingFailures({ log }: Tower, exporter: SpanExporter): SpanExporter {
  let isFailing = false;
  return {
    shutdown: () => exporter.shutdown(),
    export: (spans, done) =>
      exporter.export(spans, (result) => {
        if (result.error && !isFailing) log.warn({ cause: result.error.message }, 'Spans could not be sent');
        isFailing = result.error !== undefined;
        done(result);
      }),
  };
}

/** A span is made from its row as that ends. It holds names and figures, and none of anyone's text. */
export function exportSpans(tower: Tower, protocol: 'http/protobuf' | 'http/json') {
  const exporter = protocol === 'http/json' ? new JsonExporter() : new ProtobufExporter();
  let next = idsOf('');
  const service = {
    'service.name': 'layover',
    'service.version': manifest.version,
    'service.instance.id': tower.id,
  };
  const provider = new BasicTracerProvider({
    resource: defaultResource()
      .merge(resourceFromAttributes(service))
      .merge(detectResources({ detectors: [envDetector] })),
    idGenerator: { generateTraceId: () => next.traceId, generateSpanId: () => next.spanId },
    spanProcessors: [new BatchSpanProcessor(loggingFailures(tower, exporter))],
  });
  const tracer = provider.getTracer('layover', manifest.version);

  function spanOf(itinerary: Itinerary): Span {
    const { id, parentId, pipeline, entry, state, createdAt } = itinerary;
    next = idsOf(id);
    const attributes = {
      ...aboutItinerary(itinerary),
      ...aboutCost(itinerary),
      'layover.itinerary.state': state,
    };
    const links = parentId ? [{ context: { ...idsOf(parentId), traceFlags: TraceFlags.SAMPLED } }] : [];
    return tracer.startSpan(
      `itinerary ${pipeline ?? entry}`,
      { startTime: new Date(createdAt), attributes, links },
      ROOT_CONTEXT,
    );
  }

  tower.engine.on('commit', ({ world, ended, moved }) => {
    for (const run of ended) {
      const itinerary = world.itinerary(run.itineraryId);
      // This copy of the parent is never ended. It carries the sampler's decision on the whole trace.
      const parent = trace.setSpan(ROOT_CONTEXT, spanOf(itinerary));
      next = idsOf(run.id);
      const startTime = new Date(run.startedAt ?? run.createdAt);
      const attributes = { ...aboutItinerary(itinerary), ...aboutRun(run) };
      const span = tracer.startSpan(`invoke_agent ${run.agent}`, { startTime, attributes }, parent);
      finish(span, run.endedAt ?? tower.now(), endedBadly(run) && run.status);
    }
    for (const itinerary of moved) {
      const { endedAt, state } = itinerary;
      if (endedAt !== null)
        finish(spanOf(itinerary), endedAt, (state === 'failed' || state === 'stalled') && state);
    }
  });
  return () => provider.shutdown().catch(() => {});
}
