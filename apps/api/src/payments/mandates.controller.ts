import { Body, Controller, Get, Post, Res } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import type { Page } from '#core/database';
import { Users } from '#context/directory';
import { type Caller, isAgent, type UserCaller } from '#context/identity';
import {
  AgentPaymentQueries,
  EndMandate,
  GrantMandate,
  type MandateView,
  PaymentQueries,
  ProposeMandate,
} from '#spending/payments';
import { By } from '../http/access.js';
import { IdempotencyKey, idempotently } from '../http/idempotency.js';
import { Operation } from '../http/operation.js';
import { Path } from '../http/validation.js';
import { WithFactor } from '../users/factor.dto.js';
import { Mandate, NewMandate } from './mandate.dto.js';

@ApiTags('Mandates')
@Controller('v1')
export class MandatesController {
  constructor(
    private readonly commands: CommandBus,
    private readonly queries: PaymentQueries,
    private readonly agentQueries: AgentPaymentQueries,
    private readonly users: Users,
  ) {}

  @Post('mandates')
  @Operation({
    summary: 'Propose a standing permission to pay',
    roles: ['orchestrator', 'app', 'agent'],
    idempotencyKey: 'required',
    returns: Mandate,
  })
  async proposeMandate(
    @Body() body: NewMandate,
    @IdempotencyKey() idempotencyKey: string,
    @By() caller: Caller,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<MandateView> {
    return idempotently(
      reply,
      await this.commands.execute(new ProposeMandate({ request: body, idempotencyKey }, caller)),
    );
  }

  @Get('mandates/:id')
  @Operation({ summary: 'Get a mandate', roles: ['orchestrator', 'app', 'user', 'agent'], returns: Mandate })
  getMandate(@Path() mandateId: string, @By() caller: Caller): Promise<MandateView> {
    return isAgent(caller) ? this.agentQueries.mandate(mandateId, caller) : this.queries.mandate(mandateId, caller);
  }

  @Post('mandates/:id/confirm')
  @Operation({ summary: 'Grant a mandate, with a factor', roles: ['user'], returns: Mandate })
  grantMandate(
    @Path() mandateId: string,
    @Body() { factor }: WithFactor,
    @By() caller: UserCaller,
  ): Promise<MandateView> {
    return this.commands.execute(new GrantMandate({ mandateId, proof: factor }, caller));
  }

  @Post('mandates/:id/revoke')
  @Operation({
    summary: 'Revoke a mandate, or decline one that waits',
    roles: ['user', 'app', 'orchestrator'],
    stops: true,
    returns: Mandate,
  })
  revokeMandate(@Path() mandateId: string, @By() caller: Caller): Promise<MandateView> {
    return this.commands.execute(new EndMandate({ mandateId }, caller));
  }

  @Get('users/:id/mandates')
  @Operation({ summary: "List a user's mandates, newest first", roles: ['orchestrator', 'app'], pageOf: Mandate })
  async listMandates(@Path() userId: string, @By() caller: Caller): Promise<Page<MandateView>> {
    return { items: await this.queries.mandates(await this.users.byId(userId), caller), nextCursor: null };
  }

  @Get('me/mandates')
  @Operation({ summary: 'List my mandates, newest first', roles: ['user'], pageOf: Mandate })
  async listOwnMandates(@By() caller: UserCaller): Promise<Page<MandateView>> {
    return {
      items: await this.queries.mandates(await this.users.byKey(caller.principal.userKey), caller),
      nextCursor: null,
    };
  }
}
