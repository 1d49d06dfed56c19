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
  PaymentQueries,
  MANDATE_STATUSES,
  type MandateRequest,
  type MandateStatus,
  type MandateView,
  ProposeMandate,
} from '#spending/payments';
import type { CalendarUnit } from '#core/time';
import {
  amountMinor,
  currency,
  freeText,
  id,
  instant,
  integer,
  listOf,
  oneOf,
  Optional,
  Required,
} from '#core/validation';
import { By } from '../http/access.js';
import { IdempotencyKey, idempotently } from '../http/idempotency.js';
import { Operation } from '../http/operation.js';
import { Always, Sometimes } from '../http/replies.js';
import { Path } from '../http/validation.js';
import { WithFactor } from '../users/factor.dto.js';

const PERIODS: readonly CalendarUnit[] = ['day', 'week', 'month', 'year'];

class NewMandate implements MandateRequest {
  @Optional(id, 'Required, but not allowed with a task token.') userId?: string;
  @Optional(id, 'Required, but not allowed with a task token.') agentId?: string;
  @Required(listOf(id, 20, 1)) merchantIds!: string[];
  @Required(currency) currency!: string;
  @Required(amountMinor) maxPerPaymentMinor!: number;
  @Required(amountMinor, 'For each period.') budgetMinor!: number;
  @Required(oneOf(PERIODS), "A calendar period in the user's time zone. Weeks start on Monday.") period!: CalendarUnit;
  @Required(integer(1, 100_000), 'Payments over its whole life.') maxCount!: number;
  @Required(instant, 'At most three years away.') expiresAt!: number;
  @Optional(freeText(500), 'What it is for, shown to the user. Stored sealed.') description?: string;
}

class Mandate implements Required<MandateView> {
  @Always('string') id!: string;
  @Always(MANDATE_STATUSES) status!: MandateStatus;
  @Always('string') agentId!: string;
  @Always('string') agentName!: string;
  @Always({ list: 'string' }) merchantIds!: string[];
  @Always({ list: 'string' }, 'In the order of `merchantIds`.') merchantNames!: string[];
  @Always('string') currency!: string;
  @Always('integer') maxPerPaymentMinor!: number;
  @Always('integer') budgetMinor!: number;
  @Always(PERIODS) period!: CalendarUnit;
  @Always('integer') maxCount!: number;
  @Always('integer') usedCount!: number;
  @Always('integer') budgetLeftMinor!: number;
  @Always('time') periodEndsAt!: string;
  @Sometimes('string', 'For the user alone.') description!: string;
  @Sometimes('string', 'Where the user can answer. The link itself carries no authority.') approvalUrl!: string;
  @Always('time') expiresAt!: string;
  @Always('time') createdAt!: string;
}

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
