import type { INestApplication } from '@nestjs/common';
import type { FastifyInstance } from 'fastify';

const PAGE = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Countersign</title>
<h1>Answer this in your app</h1>
<p>Open the app in which you use your assistant to see and answer what is waiting. Opening this link approved nothing.</p>
<h1 lang="zh-Hans">请在应用中处理</h1>
<p lang="zh-Hans">请打开您使用智能助手的应用，查看并处理待确认的事项。打开此链接不代表同意任何操作。</p>
</html>
`;

/** The service has no screens for users. Until PAGES_URL names the host's own, a link says where to go instead. */
export function serveLinkPages(app: INestApplication): void {
  const fastify = app.getHttpAdapter().getInstance() as FastifyInstance;
  for (const path of ['/approve/:id', '/me']) {
    fastify.get(path, (_, reply) =>
      reply
        .type('text/html; charset=utf-8')
        .header('content-security-policy', "default-src 'none'; frame-ancestors 'none'")
        .send(PAGE),
    );
  }
}
