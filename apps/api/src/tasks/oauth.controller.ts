import { Body, Controller, Post } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import { CommandBus } from '@nestjs/cqrs';
import { ApiConsumes, ApiTags } from '@nestjs/swagger';
import type { FastifyInstance } from 'fastify';
import type { Caller } from '#context/identity';
import { type Exchanged, ExchangeToken, type Introspection, oauthRefusal, TokenIntrospection } from '#context/tasks';
import { faultIn } from '#core/validation';
import { By } from '../http/access.js';
import { Operation } from '../http/operation.js';
import { acceptFormsUnder, FORM_TYPE } from './forms.js';
import { EXCHANGE_GRANT, ExchangedToken, fieldList, TokenExchange, TokenQuestion, TokenStatus } from './oauth.dto.js';

@ApiTags('Tasks')
@Controller('v1/oauth')
export class OAuthController {
  constructor(
    private readonly commands: CommandBus,
    private readonly introspection: TokenIntrospection,
    { httpAdapter }: HttpAdapterHost,
  ) {
    acceptFormsUnder(httpAdapter.getInstance<FastifyInstance>(), '/v1/oauth/');
  }

  @Post('token')
  @ApiConsumes(FORM_TYPE, 'application/json')
  @Operation({
    summary: 'Exchange a task token for one that a downstream service accepts (RFC 8693)',
    roles: ['agent', 'orchestrator', 'app'],
    returns: ExchangedToken,
  })
  exchangeToken(@Body() body: TokenExchange, @By() caller: Caller): Promise<Exchanged> {
    if (body.grant_type !== EXCHANGE_GRANT)
      throw oauthRefusal('unsupported_grant_type', `grant_type must be ${EXCHANGE_GRANT}.`);
    const fields = body.scope?.split(' ').filter((field) => field !== '');
    const fault = fields && faultIn(fieldList, fields);
    if (fault !== undefined) throw oauthRefusal('invalid_scope', `scope${fault}.`);
    const { subject_token: subjectToken, audience } = body;
    return this.commands.execute(new ExchangeToken({ subjectToken, audience, fields }, caller));
  }

  @Post('introspect')
  @ApiConsumes(FORM_TYPE, 'application/json')
  @Operation({
    summary: 'Ask whether a task token is active (RFC 7662)',
    roles: ['app', 'orchestrator'],
    returns: TokenStatus,
  })
  introspectToken(@Body() body: TokenQuestion): Promise<Introspection> {
    return this.introspection.introspect(body.token);
  }
}
