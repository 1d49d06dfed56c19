import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import fastifyStatic from '@fastify/static';
import type { INestApplication } from '@nestjs/common';
import type { FastifyInstance, FastifyReply } from 'fastify';
import { unavailable } from '#core/refusal';
import { sendProblem } from './http/problems.js';

/** Where scripts/build-pages.js puts apps/console, seen from this file's place in dist/. */
const PAGES = fileURLToPath(new URL('../../../pages', import.meta.url));

const ROUTES = {
  'user.html': ['/approve/:id', '/me', '/me/*'],
  'staff.html': ['/console', '/console/*'],
};

function headersFor(nonce: string): Record<string, string> {
  return {
    'content-type': 'text/html; charset=utf-8',
    'content-security-policy': [
      "default-src 'none'",
      "script-src 'self'",
      `style-src 'self' 'nonce-${nonce}'`,
      "img-src 'self'",
      "connect-src 'self'",
      "base-uri 'none'",
      "form-action 'self'",
      "frame-ancestors 'none'",
    ].join('; '),
    'x-frame-options': 'DENY',
    'cross-origin-opener-policy': 'same-origin',
    // Not `no-referrer`, under which browsers send `Origin: null` even to the page's own origin.
    'referrer-policy': 'same-origin',
  };
}

async function sendPage(file: string, reply: FastifyReply): Promise<void> {
  const html = await readFile(join(PAGES, file), 'utf8').catch((error: unknown) => {
    throw unavailable('pages_not_built', 'The web pages are missing. Run `npm run build`.', error);
  });
  const nonce = randomBytes(16).toString('base64');
  void reply.headers(headersFor(nonce)).send(html.replaceAll('__NONCE__', nonce));
}

/** A page is the same for everyone and holds no data: it gets that from the API, as any other client does. */
export function servePages(app: INestApplication): void {
  const fastify = app.getHttpAdapter().getInstance() as FastifyInstance;
  for (const [file, paths] of Object.entries(ROUTES)) {
    for (const path of paths) {
      fastify.get(path, (_, reply) => void sendPage(file, reply).catch((error: unknown) => sendProblem(reply, error)));
    }
  }
  fastify.get('/', (_, reply) => reply.redirect('/console'));
  // An asset's name holds the hash of its content, so browsers may cache it for good.
  void fastify.register(fastifyStatic, {
    root: join(PAGES, 'assets'),
    prefix: '/assets/',
    decorateReply: false,
    preCompressed: true,
    immutable: true,
    maxAge: '1y',
  });
}
