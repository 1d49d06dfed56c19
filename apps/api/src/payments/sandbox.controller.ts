import { Controller, Get, Query, Res } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { mapPage, type Page } from '#core/database';
import { Users } from '#context/directory';
import { Links } from '#context/identity';
import { systemOrigin } from '#core/ledger';
import { formatMoney } from '#core/money';
import { SettleCharge } from '#spending/payments';
import { SandboxBooks } from '#spending/providers';
import { notFound } from '#core/refusal';
import { Clock, toIso } from '#core/time';
import { Operation } from '../http/operation.js';
import { Path } from '../http/validation.js';
import { ChallengeQuery, ChargesQuery, SandboxCharge } from './sandbox.dto.js';

function challengePage(sum: string): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Sandbox 3-D Secure</title>
<h1>Sandbox 3-D Secure</h1>
<p>This page stands in for the bank's check of a test payment of ${sum}. No real money moves.</p>
<p lang="zh">此页模拟银行对 ${sum} 测试付款的验证，不涉及真实资金。</p>
<p><a href="?answer=pass">Pass / 通过</a></p>
<p><a href="?answer=fail">Fail / 不通过</a></p>
</html>`;
}

@ApiTags('Sandbox')
@Controller('v1/sandbox')
export class SandboxController {
  constructor(
    private readonly books: SandboxBooks,
    private readonly users: Users,
    private readonly commands: CommandBus,
    private readonly links: Links,
    private readonly clock: Clock,
  ) {}

  @Get('challenges/:token')
  @Operation({
    summary: "Show or answer the sandbox's stand-in for 3-D Secure",
    description:
      "It is a payment's `actionUrl`. The first answer stands, and redirects to the payment's approval page.",
    roles: 'anyone',
    text: ['text/html'],
  })
  async answerSandboxChallenge(
    @Path('token') token: string,
    @Query() { answer }: ChallengeQuery,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const charge = await this.books.challenged(token);
    if (!charge) throw notFound('challenge');
    void reply.headers({ 'content-security-policy': "default-src 'none'", 'referrer-policy': 'no-referrer' });
    if (answer === undefined) {
      const sum = formatMoney({ amountMinor: charge.amount_minor, currency: charge.currency });
      return reply.type('text/html; charset=utf-8').send(challengePage(sum));
    }
    await this.books.recordCharge({
      ...charge,
      status: answer === 'pass' ? 'succeeded' : 'declined',
      at: this.clock.now(),
    });
    // A real provider would send a webhook now.
    await this.commands.execute(new SettleCharge({ paymentId: charge.payment_id }, systemOrigin('settlement')));
    return reply.redirect(this.links.approval(charge.payment_id), 303);
  }

  @Get('charges')
  @Operation({
    summary: "List what the sandbox provider's own books say it charged",
    roles: ['finance'],
    pageOf: SandboxCharge,
  })
  async listSandboxCharges(@Query() query: ChargesQuery): Promise<Page<SandboxCharge>> {
    return mapPage(await this.books.list(query, await this.users.keyOf(query.userId)), (charge) => ({
      paymentId: charge.payment_id,
      merchantId: charge.merchant_id,
      amountMinor: charge.amount_minor,
      refundedMinor: charge.refunded_minor,
      currency: charge.currency,
      chargedAt: toIso(charge.at),
    }));
  }
}
