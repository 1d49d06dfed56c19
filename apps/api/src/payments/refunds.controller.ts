import { Body, Controller, Get, Post, Query, Res } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import type { Page } from '#core/database';
import { Users } from '#context/directory';
import { type Caller, isAgent } from '#context/identity';
import {
  AgentPaymentQueries,
  CancelRefund,
  PaymentQueries,
  PaymentSearch,
  ReadRefundReason,
  type RefundView,
  RequestRefund,
  ReviewRefund,
} from '#spending/payments';
import { By } from '../http/access.js';
import { IdempotencyKey, idempotently } from '../http/idempotency.js';
import { Operation } from '../http/operation.js';
import { Path } from '../http/validation.js';
import { NewRefund, Refund, RefundsQuery } from './refund.dto.js';

@ApiTags('Refunds')
@Controller('v1')
export class RefundsController {
  constructor(
    private readonly commands: CommandBus,
    private readonly queries: PaymentQueries,
    private readonly agentQueries: AgentPaymentQueries,
    private readonly search: PaymentSearch,
    private readonly users: Users,
  ) {}

  @Post('payments/:id/refunds')
  @Operation({
    summary: 'Refund a payment, in full or in part',
    description: "Above the policy's bar it waits for a second principal.",
    roles: ['finance', 'app'],
    idempotencyKey: 'required',
    returns: Refund,
  })
  async refundPayment(
    @Path() paymentId: string,
    @Body() body: NewRefund,
    @IdempotencyKey() idempotencyKey: string,
    @By() caller: Caller,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<RefundView> {
    return idempotently(
      reply,
      await this.commands.execute(new RequestRefund({ ...body, paymentId, idempotencyKey }, caller)),
    );
  }

  @Post('payments/:id/refund-requests')
  @Operation({
    summary: 'Ask finance for a refund',
    roles: ['user', 'orchestrator', 'agent'],
    idempotencyKey: 'required',
    returns: Refund,
  })
  requestRefund(
    @Path() paymentId: string,
    @Body() body: NewRefund,
    @IdempotencyKey() idempotencyKey: string,
    @By() caller: Caller,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<RefundView> {
    return this.refundPayment(paymentId, body, idempotencyKey, caller, reply);
  }

  @Get('refunds')
  @Operation({ summary: 'Search refunds, newest first', roles: ['finance'], pageOf: Refund })
  async listRefunds(@Query() query: RefundsQuery): Promise<Page<RefundView>> {
    return this.search.refunds({ ...query, userKey: await this.users.keyOf(query.userId) });
  }

  @Get('refunds/:id')
  @Operation({ summary: 'Get a refund', roles: ['finance', 'app', 'orchestrator', 'user', 'agent'], returns: Refund })
  getRefund(@Path() refundId: string, @By() caller: Caller): Promise<RefundView> {
    return isAgent(caller) ? this.agentQueries.refund(refundId, caller) : this.queries.refund(refundId, caller);
  }

  @Post('refunds/:id/read-reason')
  @Operation({
    summary: 'Get a refund with its sealed reason, and be recorded as having read it',
    roles: ['finance'],
    returns: Refund,
  })
  readRefundReason(@Path() refundId: string, @By() caller: Caller): Promise<RefundView> {
    return this.commands.execute(new ReadRefundReason({ refundId }, caller));
  }

  @Post('refunds/:id/approve')
  @Operation({ summary: 'Approve a refund that waits', roles: ['finance'], returns: Refund })
  approveRefund(@Path() refundId: string, @By() caller: Caller): Promise<RefundView> {
    return this.commands.execute(new ReviewRefund({ refundId, verdict: 'approve' }, caller));
  }

  @Post('refunds/:id/cancel')
  @Operation({
    summary: 'Stop retrying a refund that its provider has not accepted',
    description:
      'It stays `processing` until no earlier request can still make it, and then fails as `refund_not_made`.',
    roles: ['finance'],
    stops: true,
    returns: Refund,
  })
  cancelRefund(@Path() refundId: string, @By() caller: Caller): Promise<RefundView> {
    return this.commands.execute(new CancelRefund({ refundId }, caller));
  }

  @Post('refunds/:id/decline')
  @Operation({ summary: 'Decline a refund that waits', roles: ['finance'], returns: Refund })
  declineRefund(@Path() refundId: string, @By() caller: Caller): Promise<RefundView> {
    return this.commands.execute(new ReviewRefund({ refundId, verdict: 'decline' }, caller));
  }
}
