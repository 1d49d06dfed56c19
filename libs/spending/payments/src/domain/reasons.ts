export const TIERS = ['auto', 'confirm', 'strong'] as const;
export type Tier = (typeof TIERS)[number];

/** What each reason asks for. The strictest of a payment's reasons decides. */
export const EFFECTS = {
  payments_disabled: 'reject',
  currency_disabled: 'reject',
  currency_unsupported: 'reject',
  user_frozen: 'reject',
  no_payment_method: 'reject',
  currency_not_chargeable: 'reject',
  amount_below_provider_minimum: 'reject',
  amount_above_provider_maximum: 'reject',
  amount_not_chargeable: 'reject',
  agent_unknown: 'reject',
  agent_disabled: 'reject',
  merchant_unknown: 'reject',
  merchant_blocked: 'reject',
  merchant_blocked_by_user: 'reject',
  merchant_not_listed: 'reject',
  category_blocked: 'reject',
  single_limit_exceeded: 'reject',
  daily_limit_exceeded: 'reject',
  monthly_limit_exceeded: 'reject',
  minute_velocity_exceeded: 'reject',
  day_velocity_exceeded: 'reject',
  too_many_waiting: 'reject',
  too_many_unsettled: 'reject',
  quote_unknown: 'reject',
  quote_expired: 'reject',
  quote_used: 'reject',
  quote_mismatch: 'reject',
  mandate_not_granted: 'reject',
  mandate_revoked: 'reject',
  mandate_void: 'reject',
  mandate_expired: 'reject',
  mandate_mismatch: 'reject',
  mandate_cap_exceeded: 'reject',
  mandate_budget_exceeded: 'reject',
  mandate_count_exceeded: 'reject',

  large_amount: 'strong',
  sensitive_category: 'strong',
  irreversible: 'strong',
  first_payment_to_own_merchant: 'strong',

  not_ordered: 'confirm',
  order_vetoed: 'confirm',
  more_than_ordered: 'confirm',
  payee_mismatch: 'confirm',
  payee_unclear: 'confirm',
  amount_not_stated: 'confirm',
  amount_not_as_shown: 'confirm',
  amount_mismatch: 'confirm',
  amount_above_ceiling: 'confirm',
  words_object: 'confirm',
  words_unclear: 'confirm',
  words_already_used: 'confirm',
  words_outdated: 'confirm',
  mandate_spent: 'confirm',
  possible_duplicate: 'confirm',
  declined_before: 'confirm',
  first_payment_to_merchant: 'confirm',
  first_payment_after_restore: 'confirm',
  above_auto_limit: 'confirm',
  auto_daily_limit_reached: 'confirm',

  within_auto_limits: 'auto',
  within_mandate: 'auto',
  recovered_after_restore: 'auto',
} as const satisfies Record<string, Tier | 'reject'>;

/** What became of a payment after its decision, when that was not success. */
export type EndingCode =
  'provider_declined' | 'not_charged_in_time' | 'stopped_before_charging' | 'authorization_not_redeemed';

export type ReasonCode = keyof typeof EFFECTS | EndingCode;

/** The log keeps codes and figures. Sentences are made from them when someone asks, in their language. */
export interface Reason<Code extends ReasonCode = keyof typeof EFFECTS> {
  readonly code: Code;
  /** The limit, the remaining allowance or the quoted total, in the payment's currency. */
  readonly minor?: number;
  readonly count?: number;
  /** The amount in the user's own words. */
  readonly said?: { readonly value: string; readonly currency: string | null };
  readonly providerCode?: string;
}

export function isRejection({ code }: Reason): boolean {
  return EFFECTS[code] === 'reject';
}

export function tierOf(reasons: readonly Reason[]): Tier {
  const asksFor = (tier: Tier): boolean => reasons.some(({ code }) => EFFECTS[code] === tier);
  if (asksFor('strong')) return 'strong';
  return asksFor('confirm') ? 'confirm' : 'auto';
}
