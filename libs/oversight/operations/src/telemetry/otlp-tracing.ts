import { Logger, type OnApplicationShutdown } from '@nestjs/common';
import {
  type Context,
  ROOT_CONTEXT,
  type Span,
  SpanKind,
  type SpanOptions,
  SpanStatusCode,
  trace,
  type Tracer,
} from '@opentelemetry/api';
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-http';
import { detectResources, envDetector, resourceFromAttributes } from '@opentelemetry/resources';
import { BasicTracerProvider, BatchSpanProcessor, RandomIdGenerator } from '@opentelemetry/sdk-trace-base';
import type { Origin, Step } from '#core/ledger';
import { Refusal } from '#core/refusal';
import { pause } from '#core/time';
import { type TracedRequest, Tracing } from './tracing.js';

const FLUSH_WITHIN_MS = 3_000;
const PARENT = /^[0-9a-f]{2}-([0-9a-f]{32})-(?!0{16})([0-9a-f]{16})-([0-9a-f]{2})/;

/** Sends spans over OTLP/HTTP. Each one's trace id is the one that the log records for its origin. */
export class OtlpTracing extends Tracing implements OnApplicationShutdown {
  private readonly provider: BasicTracerProvider;
  private readonly tracer: Tracer;
  private readonly requests = new WeakMap<Origin, Context>();
  private startingTraceId = '';

  constructor(endpoint: string) {
    super();
    const exporter = new OTLPTraceExporter({ url: `${endpoint.replace(/\/+$/, '')}/v1/traces` });
    const random = new RandomIdGenerator();
    this.provider = new BasicTracerProvider({
      resource: resourceFromAttributes({ 'service.name': 'countersign' }).merge(
        detectResources({ detectors: [envDetector] }),
      ),
      spanProcessors: [new BatchSpanProcessor(exporter)],
      idGenerator: { generateTraceId: () => this.startingTraceId, generateSpanId: () => random.generateSpanId() },
    });
    this.tracer = this.provider.getTracer('countersign');
  }

  serve({ method, route, traceparent, elapsedMs }: TracedRequest, caller: Origin): (status: number) => void {
    const [, traceId, spanId = '', flags = ''] = PARENT.exec(traceparent ?? '') ?? [];
    const parent =
      traceId === caller.traceId
        ? trace.setSpanContext(ROOT_CONTEXT, { traceId, spanId, traceFlags: parseInt(flags, 16), isRemote: true })
        : ROOT_CONTEXT;
    const span = this.start(`${method} ${route}`, caller, parent, {
      kind: SpanKind.SERVER,
      startTime: performance.now() - elapsedMs,
      attributes: { 'http.request.method': method, 'http.route': route, 'countersign.role': caller.actor[0]?.role },
    });
    this.requests.set(caller, trace.setSpan(ROOT_CONTEXT, span));
    return (status) => {
      if (status >= 500) span.setStatus({ code: SpanStatusCode.ERROR });
      span.setAttribute('http.response.status_code', status).end();
    };
  }

  override async around<Result>(step: Step<Result>, work: () => Promise<Result>): Promise<Result> {
    const span = this.start(step.name, step.origin, this.requests.get(step.origin) ?? ROOT_CONTEXT);
    try {
      const result = await work();
      for (const [name, value] of Object.entries(step.describe(result)))
        if (value !== undefined) span.setAttribute(`countersign.${name}`, value);
      return result;
    } catch (error) {
      // Never the message, which can quote its input.
      span.setAttribute('error.type', error instanceof Refusal ? error.code : 'error');
      if (!(error instanceof Refusal) || error.kind === 'unavailable') span.setStatus({ code: SpanStatusCode.ERROR });
      throw error;
    } finally {
      span.end();
    }
  }

  async onApplicationShutdown(): Promise<void> {
    const waiting = new AbortController();
    const flushed = this.provider
      .shutdown()
      .catch((error: unknown) => new Logger('Tracing').warn('The last spans could not be sent', error));
    await Promise.race([flushed, pause(FLUSH_WITHIN_MS, waiting.signal)]);
    waiting.abort();
  }

  /** The SDK asks for a root span's trace id before `startSpan` returns. */
  private start(name: string, { traceId }: Origin, parent: Context, options?: SpanOptions): Span {
    this.startingTraceId = traceId;
    return this.tracer.startSpan(name, options, parent);
  }
}
