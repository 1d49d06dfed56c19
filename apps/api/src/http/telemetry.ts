import type { CanActivate, ExecutionContext } from '@nestjs/common';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import type { FastifyReply } from 'fastify';
import { Spans } from '#core/ledger';
import { Metrics, METRICS_CONTENT_TYPE, Tracing } from '#oversight/operations';
import { SECOND_MS } from '#core/time';
import { requestOf } from './access.js';
import { sendProblem } from './problems.js';

/** Times every request, and serves `/metrics`, which is no part of the JSON API. */
export function serveMetrics(app: NestFastifyApplication): void {
  const metrics = app.get(Metrics);
  const fastify = app.getHttpAdapter().getInstance();
  fastify.addHook('onResponse', ({ method, routeOptions }, reply, done) => {
    metrics.timeRequest(method, routeOptions.url ?? 'none', reply.statusCode, reply.elapsedTime / SECOND_MS);
    done();
  });
  fastify.get('/metrics', (request, reply) => {
    metrics.scrape(request.headers.authorization).then(
      (text) => void reply.type(METRICS_CONTENT_TYPE).send(text),
      (error: unknown) => sendProblem(reply, error),
    );
  });
}

/** A span opens once the caller is verified, because the trace id that the log records is known only then. */
export function tracingGuards(app: NestFastifyApplication): CanActivate[] {
  const tracing = app.get(Spans);
  if (!(tracing instanceof Tracing)) return [];
  const canActivate = (context: ExecutionContext): true => {
    const { caller, method, routeOptions, headers } = requestOf(context);
    if (!caller) return true;
    const reply = context.switchToHttp().getResponse<FastifyReply>();
    const traceparent = headers.traceparent?.toString();
    const end = tracing.serve(
      { method, route: routeOptions.url ?? '', traceparent, elapsedMs: reply.elapsedTime },
      caller,
    );
    reply.raw.once('close', () => end(reply.statusCode));
    return true;
  };
  return [{ canActivate }];
}
