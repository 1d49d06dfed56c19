import { FastifyAdapter } from '@nestjs/platform-fastify';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { Refusal } from '#core/refusal';
import { acceptStatementFiles } from '../finance/statements-upload.js';
import { applyBodyLimits, MAX_BODY_BYTES } from './bodies.js';
import { bodyEncodingFault, escapesFault } from './encoding.js';
import { sendProblem } from './problems.js';
import { endSlowClients } from './slow-clients.js';
import { refuseUnreadable } from './socket-problems.js';

const REQUEST_TIMEOUT_MS = 10 * 60_000;
/** Room for the longest id with every character escaped. */
const MAX_PARAMETER_LENGTH = 1_600;

export function createAdapter(): FastifyAdapter {
  const adapter = new FastifyAdapter({
    bodyLimit: MAX_BODY_BYTES,
    requestTimeout: REQUEST_TIMEOUT_MS,
    // A request that has arrived is served to the end, so that a shutdown leaves no outcome in doubt.
    return503OnClosing: false,
    skipMiddie: true,
    routerOptions: { maxParamLength: MAX_PARAMETER_LENGTH },
    clientErrorHandler: refuseUnreadable,
    frameworkErrors: (error: Error, _: FastifyRequest, reply: FastifyReply) => sendProblem(reply, error),
  });
  const fastify = adapter.getInstance<FastifyInstance>();
  fastify.decorateRequest('caller');
  acceptOnlyJson(fastify);
  acceptStatementFiles(fastify);
  applyBodyLimits(fastify);
  endSlowClients(fastify);
  fastify.addHook('onRequest', ({ url }, reply, done) => {
    void reply.header('cache-control', 'no-store').header('x-content-type-options', 'nosniff');
    done(url.includes('%') ? escapesFault(url, 'The query string') : undefined);
  });
  return adapter;
}

function acceptOnlyJson(fastify: FastifyInstance): void {
  const parseJson = fastify.getDefaultJsonParser('error', 'error');
  fastify.removeAllContentTypeParsers();
  fastify.addContentTypeParser<Buffer>('application/json', { parseAs: 'buffer' }, (request, body, done) => {
    const fault = bodyEncodingFault(body, request.headers['content-type']);
    // Many clients name the type on every request, with a body or without.
    if (fault || body.length === 0) {
      done(fault ?? null, undefined);
      return;
    }
    void parseJson(request, body.toString(), (error, value: unknown) => {
      done(error && new Refusal('invalid', 'malformed_json', 'The body is not valid JSON.'), value);
    });
  });
}
