import type { Tower } from '../context.ts';

/** Sends spans if OpenTelemetry's variables ask for that, and only then loads its SDK. Gives what sends the last. */
export async function startTracing(tower: Tower): Promise<() => Promise<void>> {
  const setting = (name: string) => tower.env[`OTEL_${name}`]?.trim().toLowerCase() || undefined;
  const otlp = (name: string) => setting(`EXPORTER_OTLP_TRACES_${name}`) ?? setting(`EXPORTER_OTLP_${name}`);
  const exporter = setting('TRACES_EXPORTER') ?? (otlp('ENDPOINT') ? 'otlp' : 'none');
  const protocol = otlp('PROTOCOL') ?? 'http/protobuf';
  if (exporter !== 'none' && setting('SDK_DISABLED') !== 'true') {
    if (/\botlp\b/.test(exporter) && (protocol === 'http/protobuf' || protocol === 'http/json'))
      return (await import('./spans.ts')).exportSpans(tower, protocol);
    tower.log.warn(
      'No spans are sent: Layover speaks OTLP over HTTP. Set OTEL_TRACES_EXPORTER=otlp and OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf',
    );
  }
  return async () => {};
}
