import { Spans } from '#core/ledger';
import type { OperationsOptions } from '../options.js';

/** The SDK is loaded only when there is somewhere to send spans. */
export async function openSpans({ values }: OperationsOptions): Promise<Spans> {
  const endpoint = values.OTEL_EXPORTER_OTLP_ENDPOINT;
  return endpoint === undefined ? new Spans() : new (await import('./otlp-tracing.js')).OtlpTracing(endpoint);
}
