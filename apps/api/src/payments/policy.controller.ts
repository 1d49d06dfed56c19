import { Body, Controller, Get, Put, Res } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import type { Caller } from '#context/identity';
import {
  type CurrencyPolicy,
  type Limits,
  LONGEST_WAIT_SECONDS,
  PAYMENT_POLICY,
  type PaymentPolicy,
} from '#spending/payments';
import { Policies } from '#context/policy';
import { By } from '../http/access.js';
import { MAX_POLICY_BODY_BYTES } from '../http/bodies.js';
import { currency, integer, limitMinor, listOf, slug } from '../http/kinds.js';
import { Operation } from '../http/operation.js';
import { mapOf, nested, Optional, Required, Uses } from '../http/validation.js';
import { tagged } from '../http/versions.js';
import { IfMatch } from '../policy/if-match.js';

const count = integer(0, Number.MAX_SAFE_INTEGER);
const hour = integer(0, 23);
const seconds = integer(1, LONGEST_WAIT_SECONDS);

export class LimitSet implements Limits {
  @Required(limitMinor, 'The largest payment that goes through alone.') autoMaxMinor!: number;
  @Required(limitMinor, 'The total of such payments in a day.') autoDailyMinor!: number;
  @Required(limitMinor, 'From this amount a PIN or code is needed.') strongFromMinor!: number;
  @Required(limitMinor) singleMinor!: number;
  @Required(limitMinor) dailyMinor!: number;
  @Required(limitMinor) monthlyMinor!: number;
}

class CurrencyRules extends LimitSet implements CurrencyPolicy {
  @Optional(limitMinor, '`strongFromMinor` by default.') nightAlertFromMinor?: number;
  @Optional(limitMinor, "When one payment's refunds pass this, two principals approve. `singleMinor` by default.")
  refundApprovalAboveMinor?: number;
}

class VelocityRules {
  @Required(count) perMinute!: number;
  @Required(count) perDay!: number;
}

class CategoryRules {
  @Required(listOf(slug, 200)) blocked!: string[];
  @Required(listOf(slug, 200), 'These always need a PIN or code.') sensitive!: string[];
}

class NightHours {
  @Required(hour) fromHour!: number;
  @Required(hour) untilHour!: number;
}

class ConfirmationRules {
  @Required(seconds) openSeconds!: number;
  @Required(integer(1, 10_000)) maxWaiting!: number;
}

class CheckoutRules {
  @Required(seconds) redeemSeconds!: number;
  @Required(seconds) reportSeconds!: number;
}

@Uses(CurrencyRules)
export class PaymentRules implements Partial<PaymentPolicy> {
  @Optional(mapOf(currency, nested(CurrencyRules)), 'A currency that is not here cannot be paid in.')
  currencies?: Record<string, CurrencyRules>;
  @Optional(nested(VelocityRules)) velocity?: VelocityRules;
  @Optional(nested(CategoryRules)) categories?: CategoryRules;
  @Optional(nested(NightHours)) night?: NightHours;
  @Optional(nested(ConfirmationRules)) confirmation?: ConfirmationRules;
  @Optional(nested(CheckoutRules)) external?: CheckoutRules;
}

@ApiTags('Administration')
@Controller('v1/policy/payments')
export class PaymentPolicyController {
  constructor(private readonly policies: Policies) {}

  @Get()
  @Operation({
    summary: 'Get the payment rules in force',
    description: 'The ETag is their version.',
    roles: ['admin'],
    returns: PaymentRules,
  })
  getPaymentPolicy(@Res({ passthrough: true }) reply: FastifyReply): PaymentPolicy {
    return tagged(reply, this.policies.current(PAYMENT_POLICY));
  }

  @Put()
  @Operation({
    summary: 'Change the payment rules',
    description: 'Each section given replaces its namesake, and the others stay.',
    maxBodyBytes: MAX_POLICY_BODY_BYTES,
    roles: ['admin'],
    returns: PaymentRules,
  })
  async setPaymentPolicy(
    @Body() sections: PaymentRules,
    @IfMatch('The ETag that you read. If the rules have changed since, the reply is 412.')
    ifVersion: number[] | undefined,
    @By() caller: Caller,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<PaymentPolicy> {
    return tagged(reply, await this.policies.publish(PAYMENT_POLICY, sections, ifVersion, caller));
  }
}
