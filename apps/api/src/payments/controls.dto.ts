import {
  type Allowance,
  type CurrencyAllowance,
  type Limits,
  LimitSet,
  MERCHANT_CHOICES,
  type MerchantChoice,
  type OwnMerchant,
} from '#spending/payments';
import { limitMinor, line, nested, oneOf, Optional, Required, slug } from '#core/validation';
import { Always } from '../http/replies.js';
import { WithFactor } from '../users/factor.dto.js';
import { Remaining } from './payment.dto.js';

class OwnLimits implements Partial<Limits> {
  @Optional(limitMinor) autoMaxMinor?: number;
  @Optional(limitMinor) autoDailyMinor?: number;
  @Optional(limitMinor) strongFromMinor?: number;
  @Optional(limitMinor) singleMinor?: number;
  @Optional(limitMinor) dailyMinor?: number;
  @Optional(limitMinor) monthlyMinor?: number;
}

export class OwnLimitsChange extends WithFactor {
  @Required(
    nested(OwnLimits),
    "Replaces all of the user's own limits in this currency. Raising or dropping one needs a factor.",
  )
  limits!: OwnLimits;
}

export class MerchantChange extends WithFactor {
  @Required(oneOf(MERCHANT_CHOICES), 'Lifting a block needs a factor.') choice!: MerchantChoice;
}

export class PaymentMethod {
  @Required(slug, '`sandbox`, `external`, or a provider that the deployment is configured for.') provider!: string;
  @Optional(line(200), "The provider's reference to the saved method. Never a card number.") method?: string;
  @Optional(line(200), "The provider's reference to the user.") customer?: string;
}

class CurrencyLimits implements CurrencyAllowance {
  @Always('string') currency!: string;
  @Always(LimitSet, "The lower of the organisation's and the user's own.") limits!: LimitSet;
  @Always(OwnLimits) ownLimits!: OwnLimits;
  @Always(Remaining) remaining!: Remaining;
}

export class UserLimits implements Allowance {
  @Always('boolean') paymentsEnabled!: boolean;
  @Always('boolean') frozen!: boolean;
  @Always('time') dayEndsAt!: string;
  @Always('time') monthEndsAt!: string;
  @Always({ list: CurrencyLimits }) currencies!: CurrencyLimits[];
}

export class ListedMerchant implements OwnMerchant {
  @Always('string') id!: string;
  @Always('string') name!: string;
  @Always(MERCHANT_CHOICES) choice!: MerchantChoice;
}
