import { type Agent, isVoid, type Merchant, type RestoreFacts, type Profile, profileOf } from '#context/directory';
import type { StreamView } from '#core/ledger';
import type { PolicyVersion } from '#context/policy';
import type { Route } from '#spending/providers';
import { controlsSlice, type MerchantChoice } from './controls.js';
import type { Intent } from './events.js';
import { faultsOfMandate, mandatesAreSpent } from './mandates.js';
import { mayBeRetypedOrder, orderWasDeclined } from './order-numbers.js';
import { type Limits, lowestOf, type PaymentPolicy } from './policy.js';
import { faultOfQuote } from './quotes.js';
import type { Reason } from './reasons.js';
import { mayBeDuplicate, wasJustDeclined } from './recent.js';
import { type Amounts, spendingSlice, usageNow } from './spending.js';

/** Raise it when a rule changes, and keep the old rule for the decisions that name the old number, so that they replay. */
export const RULES_VERSION = 2;

const MAX_UNSETTLED = 2_000;

export interface ProviderAccount {
  readonly account: string;
  readonly sandbox: boolean;
  /** Its code for why it cannot charge this amount, if it cannot. */
  readonly cannotCharge?: string;
}

/** All that a decision uses from outside the user's stream. It is recorded with the decision. */
export interface Facts extends RestoreFacts {
  readonly rules: number;
  readonly policy: PolicyVersion<PaymentPolicy>;
  readonly merchant?: Omit<Merchant, 'id' | 'name' | 'aliases'>;
  readonly agent?: Pick<Agent, 'version' | 'enabled'>;
  /** By provider: those that the deployment can reach. */
  readonly providers: Readonly<Record<string, ProviderAccount>>;
  readonly defaultRoute?: Route;
}

/** A payment is judged when it is proposed, and again when the user confirms it. */
export type Moment = 'proposal' | 'confirmation' | 'confirmation_adding_merchant';

interface RuleInput extends Facts {
  readonly stream: StreamView;
  readonly intent: Intent;
  readonly moment: Moment;
  readonly profile: Profile;
  readonly limits: Limits | undefined;
  readonly choice: MerchantChoice | undefined;
}

type Rule = (subject: RuleInput) => Reason | false | undefined;

export function limitsOf(stream: StreamView, { currencies }: PaymentPolicy, currency: string): Limits | undefined {
  const platform = currencies[currency];
  return platform && lowestOf(platform, stream.state(controlsSlice).limits.get(currency));
}

export interface Remaining {
  readonly dailyMinor: number;
  readonly monthlyMinor: number;
  readonly autoDailyMinor: number;
}

export function remainingOf(stream: StreamView, limits: Limits, currency: string): Remaining {
  const day = usageNow(stream, 'day');
  const left = (limit: number, used: Readonly<Amounts>): number => Math.max(0, limit - (used[currency] ?? 0));
  return {
    dailyMinor: left(limits.dailyMinor, day.spentMinor),
    monthlyMinor: left(limits.monthlyMinor, usageNow(stream, 'month').spentMinor),
    autoDailyMinor: left(limits.autoDailyMinor, day.autoMinor),
  };
}

/** Where the money would come from. Undefined when the user's provider is one that this deployment cannot reach. */
export function fundingOf(
  stream: StreamView,
  { providers, defaultRoute, merchant }: Facts,
): { route: Route; sandbox: boolean } | undefined {
  const { route = defaultRoute } = stream.state(controlsSlice);
  const provider = route && providers[route.provider];
  if (!route || provider?.account !== route.account) return undefined;
  const destination = merchant?.accounts?.[route.provider];
  return { route: destination === undefined ? route : { ...route, destination }, sandbox: provider.sandbox };
}

const CANNOT_CHARGE: Partial<Record<string, Reason['code']>> = {
  currency_not_supported: 'currency_not_chargeable',
  amount_too_small: 'amount_below_provider_minimum',
  amount_too_large: 'amount_above_provider_maximum',
};

/** Checked at the proposal, so that nobody confirms a payment that is bound to fail. */
const canBeCharged: Rule = (subject) => {
  const funding = fundingOf(subject.stream, subject);
  if (!funding) return { code: 'no_payment_method' };
  const cause = subject.providers[funding.route.provider]?.cannotCharge;
  return cause !== undefined && { code: CANNOT_CHARGE[cause] ?? 'amount_not_chargeable' };
};

function withinAllowance(code: Reason['code'], allowance: keyof Remaining): Rule {
  return ({ stream, intent, limits }) => {
    const minor = limits && remainingOf(stream, limits, intent.currency)[allowance];
    return minor !== undefined && intent.amountMinor > minor && { code, minor };
  };
}

function withinVelocity(code: Reason['code'], unit: 'minute' | 'day', limit: keyof PaymentPolicy['velocity']): Rule {
  return ({ stream, policy, moment }) => {
    const count = policy.document.velocity[limit];
    const { admitted, authorized } = usageNow(stream, unit);
    // A payment being confirmed was counted as admitted when it was proposed.
    return Math.max(authorized, moment === 'proposal' ? admitted : 0) >= count && { code, count };
  };
}

/** These rules hold whatever the user has confirmed or granted. */
const HARD_RULES: readonly Rule[] = [
  ({ profile }) => !profile.paymentsEnabled && { code: 'payments_disabled' },
  ({ profile, intent }) => !profile.currencies.includes(intent.currency) && { code: 'currency_disabled' },
  ({ limits }) => !limits && { code: 'currency_unsupported' },
  ({ stream }) => stream.state(controlsSlice).frozen && { code: 'user_frozen' },
  canBeCharged,
  ({ agent }) => !agent && { code: 'agent_unknown' },
  ({ agent }) => agent?.enabled === false && { code: 'agent_disabled' },
  ({ merchant }) => !merchant && { code: 'merchant_unknown' },
  ({ merchant }) => merchant?.blocked && { code: 'merchant_blocked' },
  ({ choice }) => choice === 'blocked' && { code: 'merchant_blocked_by_user' },
  ({ merchant, policy }) =>
    merchant && policy.document.categories.blocked.includes(merchant.category) && { code: 'category_blocked' },
  ({ intent, limits }) =>
    limits && intent.amountMinor > limits.singleMinor && { code: 'single_limit_exceeded', minor: limits.singleMinor },
  withinAllowance('daily_limit_exceeded', 'dailyMinor'),
  withinAllowance('monthly_limit_exceeded', 'monthlyMinor'),
  withinVelocity('minute_velocity_exceeded', 'minute', 'perMinute'),
  withinVelocity('day_velocity_exceeded', 'day', 'perDay'),
  ({ stream }) =>
    stream.state(spendingSlice).unsettled.length >= MAX_UNSETTLED && {
      code: 'too_many_unsettled',
      count: MAX_UNSETTLED,
    },
  ({ stream, intent }) => intent.quoteId !== undefined && faultOfQuote(stream, intent, intent.quoteId),
  ({ stream, intent }) =>
    (mayBeDuplicate(stream, intent) || mayBeRetypedOrder(stream, intent)) && { code: 'possible_duplicate' },
  ({ stream, intent }) =>
    (wasJustDeclined(stream, intent) || orderWasDeclined(stream, intent)) && { code: 'declined_before' },
];

/** These are the questions that a user has already answered, with a factor, by granting a mandate. */
const RULES_WITHOUT_MANDATE: readonly Rule[] = [
  ({ merchant, choice }) => merchant?.trusted === false && choice === undefined && { code: 'merchant_not_listed' },
  ({ intent, limits }) =>
    limits && intent.amountMinor >= limits.strongFromMinor && { code: 'large_amount', minor: limits.strongFromMinor },
  ({ merchant, policy }) =>
    merchant && policy.document.categories.sensitive.includes(merchant.category) && { code: 'sensitive_category' },
  ({ merchant }) => merchant?.irreversible && { code: 'irreversible' },
  ({ stream, intent, merchant }) =>
    merchant &&
    !stream.state(spendingSlice).paidMerchants.has(intent.merchantId) && {
      code: merchant.trusted ? 'first_payment_to_merchant' : 'first_payment_to_own_merchant',
    },
  // Leaving out its id must not get an agent past a mandate's budget.
  (subject) =>
    subject.rules > 1 && mandatesAreSpent(subject.stream, subject.intent, subject) && { code: 'mandate_spent' },
  // A freeze or a lower limit may have been lost with the end of the log, and only the user knows.
  (subject) =>
    isVoid(subject.stream.state(spendingSlice).lastConfirmedAt ?? 0, subject) && {
      code: 'first_payment_after_restore',
    },
  (subject) => {
    const { intent, limits } = subject;
    if (limits && intent.amountMinor > limits.autoMaxMinor)
      return { code: 'above_auto_limit', minor: limits.autoMaxMinor };
    return withinAutoAllowance(subject);
  },
];

const withinAutoAllowance = withinAllowance('auto_daily_limit_reached', 'autoDailyMinor');

/** Every reason to reject the payment or to ask the user, apart from those of their words. */
export function judge(stream: StreamView, intent: Intent, facts: Facts, moment: Moment): Reason[] {
  const { rules, policy, merchant, agent, providers, defaultRoute, voidBefore } = facts;
  const listed = stream.state(controlsSlice).merchants.get(intent.merchantId);
  const choice = listed ?? (moment === 'confirmation_adding_merchant' ? 'allowed' : undefined);
  const limits = limitsOf(stream, policy.document, intent.currency);
  const subject: RuleInput = {
    rules,
    policy,
    merchant,
    agent,
    providers,
    defaultRoute,
    voidBefore,
    stream,
    intent,
    moment,
    profile: profileOf(stream),
    limits,
    choice,
  };

  const reasons: Reason[] = [];
  const apply = (rule: Rule): void => {
    const reason = rule(subject);
    if (reason) reasons.push(reason);
  };
  HARD_RULES.forEach(apply);
  if (intent.mandateId === undefined) RULES_WITHOUT_MANDATE.forEach(apply);
  else reasons.push(...faultsOfMandate(stream, intent, intent.mandateId, facts));
  return reasons;
}
