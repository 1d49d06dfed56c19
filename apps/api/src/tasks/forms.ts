import { UnsupportedMediaTypeException } from '@nestjs/common';
import type { FastifyInstance } from 'fastify';
import { parse } from 'node:querystring';
import { bodyEncodingFault, escapesFault } from '../http/encoding.js';

export const FORM_TYPE = 'application/x-www-form-urlencoded';

/** OAuth clients send forms. Every other route goes on taking only JSON. */
export function acceptFormsUnder(fastify: FastifyInstance, prefix: string): void {
  fastify.addContentTypeParser<Buffer>(FORM_TYPE, { parseAs: 'buffer' }, (request, body, done) => {
    const text = body.toString();
    const fault = bodyEncodingFault(body, request.headers['content-type']) ?? escapesFault(text, 'The body');
    if (request.routeOptions.url?.startsWith(prefix)) done(fault ?? null, parse(text));
    else done(new UnsupportedMediaTypeException());
  });
}
