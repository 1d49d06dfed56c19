import { Body, Controller, Get, Post, Res } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import type { Caller } from '#context/identity';
import {
  type AuthorizationView,
  CheckoutAuthorizations,
  type PaymentView,
  type QuoteView,
  RedeemAuthorization,
  type RefundView,
  RegisterQuote,
  ReportCharge,
  ReportRefund,
} from '#spending/payments';
import type { Failed, Succeeded } from '#spending/providers';
import { invalid } from '#core/validation';
import { By } from '../http/access.js';
import { IdempotencyKey, idempotently } from '../http/idempotency.js';
import { Operation } from '../http/operation.js';
import { Path } from '../http/validation.js';
import { Authorization, NewQuote, OutcomeReport, Quote, Redemption } from './checkout.dto.js';
import { Payment } from './payment.dto.js';
import { Refund } from './refund.dto.js';

function outcomeOf({ status, providerRef, code = 'declined' }: OutcomeReport): Succeeded | Failed {
  if (status === 'failed') return { status, code };
  if (providerRef === undefined) throw invalid('providerRef is required for the status succeeded');
  return { status, providerRef };
}

@ApiTags('Checkout')
@Controller('v1')
export class CheckoutController {
  constructor(
    private readonly commands: CommandBus,
    private readonly authorizations: CheckoutAuthorizations,
  ) {}

  @Post('quotes')
  @Operation({
    summary: 'Register what a merchant really asks',
    roles: ['app'],
    idempotencyKey: 'optional',
    returns: Quote,
  })
  async registerQuote(
    @Body() body: NewQuote,
    @IdempotencyKey('optional') idempotencyKey: string | undefined,
    @By() caller: Caller,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<QuoteView> {
    return idempotently(
      reply,
      await this.commands.execute(new RegisterQuote({ request: body, idempotencyKey }, caller)),
    );
  }

  @Get('payments/:id/authorization')
  @Operation({ summary: 'Get the signed authorization for your own checkout', roles: ['app'], returns: Authorization })
  getAuthorization(@Path() paymentId: string, @By() caller: Caller): Promise<AuthorizationView> {
    return this.authorizations.sign(paymentId, caller);
  }

  @Post('authorizations/redeem')
  @Operation({
    summary: 'Redeem an authorization, once, before charging',
    description:
      'A 201 tells you to charge. A 200 says that this key was told so before: first see whether you already have.',
    roles: ['app'],
    idempotencyKey: 'required',
    returns: Payment,
  })
  async redeemAuthorization(
    @Body() { authorization, ...charge }: Redemption,
    @IdempotencyKey() idempotencyKey: string,
    @By() caller: Caller,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<PaymentView> {
    return idempotently(
      reply,
      await this.commands.execute(new RedeemAuthorization({ authorization, charge, idempotencyKey }, caller)),
    );
  }

  @Post('payments/:id/outcome')
  @Operation({ summary: 'Report how your own charge ended', roles: ['app'], returns: Payment })
  reportCharge(@Path() paymentId: string, @Body() body: OutcomeReport, @By() caller: Caller): Promise<PaymentView> {
    return this.commands.execute(new ReportCharge({ paymentId, outcome: outcomeOf(body) }, caller));
  }

  @Post('refunds/:id/outcome')
  @Operation({ summary: 'Report how your own refund ended', roles: ['app'], returns: Refund })
  reportRefund(@Path() refundId: string, @Body() body: OutcomeReport, @By() caller: Caller): Promise<RefundView> {
    return this.commands.execute(new ReportRefund({ refundId, outcome: outcomeOf(body) }, caller));
  }
}
