import { Body, Controller, Post } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import { CommandBus } from '@nestjs/cqrs';
import { ApiConsumes, ApiTags } from '@nestjs/swagger';
import type { FastifyInstance } from 'fastify';
import type { Caller } from '#context/identity';
import {
  ACCESS_TOKEN_TYPE,
  type Act,
  type Exchanged,
  ExchangeToken,
  type Introspection,
  oauthRefusal,
  TokenIntrospection,
} from '#context/tasks';
import { faultIn, freeText, id, listOf, oneOf, Optional, Required } from '#core/validation';
import { By } from '../http/access.js';
import { Operation } from '../http/operation.js';
import { Always, Sometimes } from '../http/replies.js';
import { acceptFormsUnder, FORM_TYPE } from './forms.js';
import { MAX_TASK_FIELDS, nodePath } from './task.dto.js';

const EXCHANGE_GRANT = 'urn:ietf:params:oauth:grant-type:token-exchange';
const tokenType = oneOf([ACCESS_TOKEN_TYPE, 'urn:ietf:params:oauth:token-type:jwt']);
const token = freeText(16_000);
const fieldList = listOf(nodePath, MAX_TASK_FIELDS);

class OAuthRequest {
  @Optional(freeText(200), 'Ignored: the bearer credential says who is calling.') client_id?: string;
}

class TokenExchange extends OAuthRequest {
  @Required(freeText(200), EXCHANGE_GRANT) grant_type!: string;
  @Required(token, 'A task token.') subject_token!: string;
  @Required(tokenType) subject_token_type!: string;
  @Optional(tokenType) requested_token_type?: string;
  @Required(id, 'The service that the new token is for.') audience!: string;
  @Optional(freeText(6_000), "Fields or nodes, separated by spaces. By default the task's.") scope?: string;
}

class TokenQuestion extends OAuthRequest {
  @Required(token) token!: string;
  @Optional(freeText(200), 'Ignored.') token_type_hint?: string;
}

class ExchangedToken implements Required<Exchanged> {
  @Always('string') access_token!: string;
  @Always('string') issued_token_type!: string;
  @Always(['Bearer']) token_type!: 'Bearer';
  @Always('integer') expires_in!: number;
  @Sometimes('string') scope!: string;
}

class TokenStatus implements Required<Introspection> {
  @Always('boolean') active!: boolean;
  @Sometimes(['Bearer']) token_type!: 'Bearer';
  @Sometimes('string', "The host's id for the user.") username!: string;
  @Sometimes('string') iss!: string;
  @Sometimes('string', "The user's pseudonym.") sub!: string;
  @Sometimes('string', 'Check that it names your service.') aud!: string;
  @Sometimes('integer') iat!: number;
  @Sometimes('integer') exp!: number;
  @Sometimes('string') jti!: string;
  @Sometimes('object', 'The actor chain, as in RFC 8693.') act!: Act;
  @Sometimes('string') scope!: string;
  @Sometimes('string') task_id!: string;
  @Sometimes('string') trace_id!: string;
  @Sometimes('string') purpose!: string;
}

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
