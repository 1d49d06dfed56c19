import { Controller, Post, Req } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import { CommandBus } from '@nestjs/cqrs';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { providerOrigin, ReceiveNews } from '#spending/payments';
import { MAX_NEWS_BYTES, PROVIDERS } from '#spending/providers';
import { Operation } from '../http/operation.js';
import { Path } from '../http/validation.js';

const ROUTE = '/v1/providers/:provider/webhook';
const SIGNED_BYTES = 'application/vnd.countersign.signed-bytes';
const SENDERS = PROVIDERS.filter(({ sendsWebhooks }) => sendsWebhooks).map(({ name }) => `\`${name}\``);

/** A signature covers the bytes as they were sent, so on this one route no body is parsed, whatever its type. */
function keepBytes(fastify: FastifyInstance): void {
  fastify.addContentTypeParser(SIGNED_BYTES, { parseAs: 'buffer' }, (request, body, done) => {
    if (request.routeOptions.url === ROUTE) done(null, body);
    else done(Object.assign(new Error('Unsupported media type'), { statusCode: 415 }));
  });
  fastify.addHook('onRoute', (route) => {
    if (route.url !== ROUTE) return;
    route.bodyLimit = MAX_NEWS_BYTES;
    route.onRequest = (request, _, done) => {
      request.raw.headers['content-type'] = SIGNED_BYTES;
      done();
    };
  });
}

@ApiTags('Providers')
@Controller()
export class ProviderNewsController {
  constructor(
    private readonly commands: CommandBus,
    host: HttpAdapterHost,
  ) {
    keepBytes(host.httpAdapter.getInstance<FastifyInstance>());
  }

  @Post(ROUTE)
  @Operation({
    summary: "Take a provider's webhook or notification",
    description: `For ${SENDERS.join(' and ')}, whose signature it needs. The reply is 200 once the news is recorded.`,
    roles: 'anyone',
    text: ['text/plain'],
  })
  receiveProviderNews(@Path('provider') provider: string, @Req() { body, headers }: FastifyRequest): Promise<string> {
    const rawBody = Buffer.isBuffer(body) ? body : Buffer.alloc(0);
    return this.commands.execute(new ReceiveNews({ provider, rawBody, headers }, providerOrigin(provider)));
  }
}
