import type { RequestListener } from 'node:http';
import type { INestApplicationContext } from '@nestjs/common';
import { Configuration } from '#ledger';

export function answerProbes(app: INestApplicationContext): RequestListener {
  const configuration = app.get(Configuration);
  return ({ url = '' }, response) => {
    const reply = (status: number, body: object): void => {
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    };
    const [path] = url.split('?');
    if (path !== '/healthz' && path !== '/readyz')
      reply(404, { code: 'route_not_found', detail: 'This is a worker. Send requests to an api process.' });
    else if (path === '/readyz' && !configuration.isCurrent)
      reply(503, { code: 'not_ready', detail: 'This instance cannot read the event log.' });
    else reply(200, { status: 'ok' });
  };
}
