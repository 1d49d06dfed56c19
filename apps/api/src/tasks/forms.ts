import { UnsupportedMediaTypeException } from '@nestjs/common';
import type { FastifyInstance } from 'fastify';
import { parse } from 'node:querystring';

export const FORM_TYPE = 'application/x-www-form-urlencoded';

/** OAuth clients send forms. Every other route goes on taking only JSON. */
export function acceptFormsUnder(fastify: FastifyInstance, prefix: string): void {
  fastify.addContentTypeParser<string>(FORM_TYPE, { parseAs: 'string' }, (request, body, done) => {
    if (request.routeOptions.url?.startsWith(prefix)) done(null, parse(body));
    else done(new UnsupportedMediaTypeException());
  });
}
