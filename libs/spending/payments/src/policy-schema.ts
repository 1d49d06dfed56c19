import { currency, integer, limitMinor, listOf, mapOf, nested, Optional, Required, slug, Uses } from '#core/validation';
import { type CurrencyPolicy, type Limits, LONGEST_WAIT_SECONDS, type PaymentPolicy } from './domain/policy.js';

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
