import type { IncomingMessage, RequestListener } from 'node:http';
import type { INestApplicationContext } from '@nestjs/common';
import { Health, Metrics, METRICS_CONTENT_TYPE } from '#oversight/operations';
import { Refusal, type RefusalKind } from '#core/refusal';

const JSON_TYPE = 'application/json';
const STATUS: Partial<Record<RefusalKind, number>> = { unauthenticated: 401, not_found: 404, unavailable: 503 };

export function answerProbes(app: INestApplicationContext): RequestListener {
  const [health, metrics] = [app.get(Health), app.get(Metrics)];
  const answer = async ({ url = '', headers }: IncomingMessage): Promise<[type: string, body: string]> => {
    const [path] = url.split('?');
    if (path === '/metrics') return [METRICS_CONTENT_TYPE, await metrics.scrape(headers.authorization)];
    if (path === '/readyz') await health.requireReady();
    else if (path !== '/healthz')
      throw new Refusal('not_found', 'route_not_found', 'This is a worker. Send requests to an api process.');
    return [JSON_TYPE, JSON.stringify({ status: 'ok' })];
  };
  return (request, response) => {
    answer(request).then(
      ([type, body]) => response.writeHead(200, { 'content-type': type }).end(body),
      (error: unknown) => {
        const known = error instanceof Refusal ? error : undefined;
        const problem = { code: known?.code ?? 'internal_error', detail: known?.message ?? 'Something went wrong.' };
        const status = (known && STATUS[known.kind]) ?? 500;
        response.writeHead(status, { 'content-type': JSON_TYPE }).end(JSON.stringify(problem));
      },
    );
  };
}
