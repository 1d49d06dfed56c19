import { Body, Controller, Get, Post, Query } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import type { Page } from '#core/database';
import { Users } from '#context/directory';
import { type Caller, isAgent, type UserCaller } from '#context/identity';
import {
  AgentPaymentQueries,
  ConfirmPayment,
  type DryRun,
  DryRunPayment,
  PaymentQueries,
  PaymentSearch,
  type PaymentView,
  ProposePayment,
  type SpendingView,
  WithdrawPayment,
} from '#spending/payments';
import { toIso } from '#core/time';
import { By } from '../http/access.js';
import { IdempotencyKey, idempotently } from '../http/idempotency.js';
import { Operation } from '../http/operation.js';
import { OwnReply } from '../http/own-reply.js';
import { Path } from '../http/validation.js';
import {
  DryRunResult,
  NewPayment,
  OwnPaymentsQuery,
  OwnSpendingQuery,
  Payment,
  PaymentConfirmation,
  PaymentsQuery,
  RecordedEvent,
  Spending,
  SpendingQuery,
} from './payment.dto.js';

@ApiTags('Payments')
@Controller('v1')
export class PaymentsController {
  constructor(
    private readonly commands: CommandBus,
    private readonly queries: PaymentQueries,
    private readonly agentQueries: AgentPaymentQueries,
    private readonly search: PaymentSearch,
    private readonly users: Users,
  ) {}

  @Post('payments')
  @Operation({
    summary: 'Propose a payment',
    description: 'A refusal by the rules is a recorded payment with the status `rejected`, not an HTTP error.',
    roles: ['orchestrator', 'agent'],
    idempotencyKey: 'required',
    returns: Payment,
  })
  async proposePayment(
    @Body() body: NewPayment,
    @IdempotencyKey() idempotencyKey: string,
    @By() caller: Caller,
    @OwnReply() reply: FastifyReply,
  ): Promise<void> {
    void reply.send(
      idempotently(reply, await this.commands.execute(new ProposePayment({ request: body, idempotencyKey }, caller))),
    );
  }

  @Post('payments/dry-run')
  @Operation({
    summary: 'See what would happen to a payment, moving and recording nothing',
    roles: ['orchestrator', 'agent'],
    returns: DryRunResult,
  })
  dryRunPayment(@Body() body: NewPayment, @By() caller: Caller): Promise<DryRun> {
    return this.commands.execute(new DryRunPayment(body, caller));
  }

  @Get('payments')
  @Operation({ summary: 'Search payments, newest first', roles: ['finance'], pageOf: Payment })
  async listPayments(@Query() query: PaymentsQuery): Promise<Page<PaymentView>> {
    return this.search.payments({ ...query, userKey: await this.users.keyOf(query.userId) });
  }

  @Get('me/payments')
  @Operation({ summary: 'List my payments, newest first', roles: ['user'], pageOf: Payment })
  listOwnPayments(@Query() query: OwnPaymentsQuery, @By() { principal }: UserCaller): Promise<Page<PaymentView>> {
    return this.search.payments({ ...query, userKey: principal.userKey });
  }

  @Get('payments/:id')
  @Operation({ summary: 'Get a payment', roles: ['orchestrator', 'finance', 'user', 'agent'], returns: Payment })
  getPayment(@Path() paymentId: string, @By() caller: Caller): Promise<PaymentView> {
    return isAgent(caller) ? this.agentQueries.payment(paymentId, caller) : this.queries.payment(paymentId, caller);
  }

  @Post('payments/:id/confirm')
  @Operation({
    summary: 'Confirm a payment',
    description:
      'On a payment rejected only for its unlisted merchant, this adds the merchant and returns a new payment.',
    roles: ['user'],
    returns: Payment,
  })
  confirmPayment(
    @Path() paymentId: string,
    @Body() { factor, ...shown }: PaymentConfirmation,
    @By() caller: UserCaller,
  ): Promise<PaymentView> {
    return this.commands.execute(new ConfirmPayment({ paymentId, shown, proof: factor }, caller));
  }

  @Post('payments/:id/decline')
  @Operation({ summary: 'Decline a payment', roles: ['user'], stops: true, returns: Payment })
  declinePayment(@Path() paymentId: string, @By() caller: Caller): Promise<PaymentView> {
    return this.commands.execute(new WithdrawPayment({ paymentId }, caller));
  }

  @Post('payments/:id/cancel')
  @Operation({
    summary: 'Cancel a payment that waits for the user or for the checkout',
    roles: ['orchestrator', 'app', 'agent'],
    stops: true,
    returns: Payment,
  })
  cancelPayment(@Path() paymentId: string, @By() caller: Caller): Promise<PaymentView> {
    return this.commands.execute(new WithdrawPayment({ paymentId }, caller));
  }

  @Get('payments/:id/events')
  @Operation({ summary: "List a payment's events, oldest first", roles: ['auditor'], pageOf: RecordedEvent })
  async listPaymentEvents(@Path() paymentId: string, @By() caller: Caller): Promise<Page<RecordedEvent>> {
    const events = await this.queries.events(paymentId, caller);
    const items = events.map(({ event, revision, context: { at, actor, traceId } }) => ({
      ...event,
      revision,
      at: toIso(at),
      actor,
      traceId,
    }));
    return { items, nextCursor: null };
  }

  @Get('spending')
  @Operation({ summary: 'List spending by user and day or month, oldest first', roles: ['finance'], pageOf: Spending })
  async listSpending(@Query() query: SpendingQuery): Promise<Page<SpendingView>> {
    return this.search.spending({ period: 'day', ...query, userKey: await this.users.keyOf(query.userId) });
  }

  @Get('me/spending')
  @Operation({ summary: 'List my spending by day or month, oldest first', roles: ['user'], pageOf: Spending })
  listOwnSpending(@Query() query: OwnSpendingQuery, @By() { principal }: UserCaller): Promise<Page<SpendingView>> {
    return this.search.spending({ period: 'day', ...query, userKey: principal.userKey });
  }
}
