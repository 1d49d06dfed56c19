import type { Exchange } from '../workload/client.js';
import { type Account, isIn, type Payment } from './account.js';
import { type Check, type Entry, type Event, type Merchant, type Policy, total, MINUTE } from './records.js';

/** A decision, with the account as it stood just before, and the configuration that the decision says it used. */
export interface Decision {
  readonly account: Account;
  readonly payment: Payment;
  readonly event: Event;
  readonly entry: Entry;
  readonly request: Exchange | undefined;
  readonly policy: Policy;
  readonly merchant: Merchant | undefined;
  readonly agentEnabled: boolean;
  /** Whether a restore has voided what was granted at a position. */
  readonly isVoid: (position: number) => boolean;
}

function limit({ account, policy, payment }: Decision, name: string): number {
  const { currency } = payment.intent;
  return Math.min(
    policy.currencies[currency]?.[name] ?? 0,
    (currency === 'CNY' ? account.ownLimits[name] : undefined) ?? Infinity,
  );
}

function spentIn({ account, entry }: Decision, unit: 'day' | 'month'): Payment[] {
  const windows = unit === 'day' ? account.days : account.months;
  return account.spent.filter(({ authorized }) => windows.counts(authorized?.[unit].endsAt, entry.at));
}

/** By the product's reason codes: whether each ground for rejecting the payment is there. */
function grounds(decision: Decision): Record<string, boolean> {
  const { account, payment, entry, merchant, policy } = decision;
  const { amountMinor, currency, merchantId, mandateId, quoteId } = payment.intent;
  const quote = account.quotes.get(quoteId);
  const mandate = account.mandates.get(mandateId);
  const underMandate = account.spent.filter(({ intent }) => intent.mandateId === mandateId);
  const inPeriod = underMandate.filter(({ authorized }) =>
    mandate?.windows.counts(authorized?.mandatePeriod?.endsAt, entry.at),
  );
  const today = [...account.payments.values()].filter(({ authorized }) =>
    account.days.counts(authorized?.day.endsAt, entry.at),
  );
  return {
    user_frozen: account.frozen.now === true,
    currency_disabled: !account.profile.currencies.includes(currency),
    agent_disabled: !decision.agentEnabled,
    merchant_unknown: !merchant,
    merchant_blocked: merchant?.blocked === true,
    merchant_blocked_by_user: account.choices.get(merchantId) === 'blocked',
    merchant_not_listed: merchant?.trusted === false && !mandateId && account.choices.get(merchantId) !== 'allowed',
    single_limit_exceeded: amountMinor > limit(decision, 'singleMinor'),
    daily_limit_exceeded: total(spentIn(decision, 'day')) + amountMinor > limit(decision, 'dailyMinor'),
    monthly_limit_exceeded: total(spentIn(decision, 'month')) + amountMinor > limit(decision, 'monthlyMinor'),
    day_count_exceeded: today.length >= policy.velocity.perDay,
    quote_mismatch: !!quoteId && (quote?.amountMinor !== amountMinor || quote.merchantId !== merchantId),
    quote_expired: !!quote && quote.expiresAt <= entry.at,
    mandate_not_granted: !!mandateId && !mandate?.status.changes.some(({ value }) => value === 'MandateGranted'),
    mandate_revoked: mandate?.status.now === 'MandateRevoked',
    mandate_lapsed: !!mandate && mandate.expiresAt <= entry.at,
    mandate_mismatch: !!mandate && (!mandate.merchantIds.includes(merchantId) || currency !== 'CNY'),
    mandate_cap_exceeded: !!mandate && amountMinor > mandate.maxPerPaymentMinor,
    mandate_budget_exceeded: !!mandate && total(inPeriod) + amountMinor > mandate.budgetMinor,
    mandate_count_exceeded: !!mandate && underMandate.length >= mandate.maxCount,
  };
}

/** Money that was given back must be usable again, so a false "no" is a fault too. */
export function checkRejection(decision: Decision, check: Check): void {
  const found = grounds(decision);
  // A late success is counted in whichever window is open when it is heard of.
  const { account, payment, entry } = decision;
  const windows = [account.days, account.months, account.mandates.get(payment.intent.mandateId)?.windows];
  const isLate = account.spent.some(({ late }) => late);
  const isEarly = windows.some((each) => each?.wasEnteredEarly(entry.at));
  for (const { code } of decision.event.reasons ?? [])
    check(
      found[code] !== false ||
        ((isLate || isEarly) && /(ly_limit|budget)_exceeded/.test(code)) ||
        (isEarly && code === 'day_count_exceeded'),
      'a rejection is true',
      code,
    );
}

export function checkAuthorization(decision: Decision, check: Check): void {
  const { account, payment, event, entry, policy } = decision;
  const { intent } = payment;
  for (const [code, isThere] of Object.entries(grounds(decision)))
    check(!isThere, `nothing is authorized despite ${code}`, payment.id);
  check(
    event.amountMinor === intent.amountMinor && event.merchantId === intent.merchantId,
    'what is authorized is the intent',
  );
  check(`${event.route.provider} ${event.route.method}` === account.source, "the user's payment method is used");

  // Minutes are fixed windows, so any sixty seconds overlap at most two.
  const lastMinute = [...account.payments.values()].filter(({ recentAt = 0 }) => entry.at - recentAt < MINUTE);
  check(lastMinute.length < 2 * policy.velocity.perMinute, 'a looping agent is stopped');

  const sameOrder = ({ intent: other }: Payment): boolean =>
    (!!intent.quoteId && other.quoteId === intent.quoteId) ||
    (!!intent.reference && other.reference === intent.reference && other.merchantId === intent.merchantId);
  check(!account.spent.some(sameOrder), 'an order is paid once', payment.id);

  const granted = account.mandates.get(intent.mandateId)?.status.changes.at(-1);
  check(!granted || !decision.isVoid(granted.position), 'a restore voids what was granted', payment.id);

  if (isIn(payment, 'confirmed')) checkConfirmation(decision, check);
  else checkAutomatic(decision, check);
}

function needsFactor(decision: Decision): boolean {
  const { payment, merchant } = decision;
  if (payment.intent.mandateId) return false;
  const isLarge = payment.amountMinor >= limit(decision, 'strongFromMinor');
  return isLarge || merchant?.category === 'medical' || (merchant?.trusted === false && !wasPaidBefore(decision));
}

function wasPaidBefore({ account, payment }: Decision): boolean {
  return account.spent.some(
    (other) => other.intent.merchantId === payment.intent.merchantId && !isIn(other, 'processing'),
  );
}

function checkConfirmation(decision: Decision, check: Check): void {
  const { account, payment, entry, request, event } = decision;
  const asked = account.payments.get(payment.intent.follows ?? payment.id)!;
  const isTheirs = request?.action === 'confirm' && request.id === asked.id && entry.actor[0]?.role === 'user';
  check(isTheirs && request.shownMinor === payment.amountMinor, 'the user confirmed what was paid', payment.id);
  check(entry.at < (asked.expiresAt ?? 0), 'an expired confirmation pays nothing', payment.id);
  if (event.tier === 'strong' || needsFactor(decision))
    check(request?.pin === 'right', 'a strong step has its factor', payment.id);
}

function checkAutomatic(decision: Decision, check: Check): void {
  const { account, payment, entry, request } = decision;
  const { id, intent, amountMinor } = payment;
  const isVouchedFor =
    request?.saidMinor === undefined ? (intent.quoteId ?? intent.mandateId) : request.saidMinor === amountMinor;
  check(isVouchedFor, "the model's figure alone pays nothing", id);

  const namesOrder = ({ reference, quoteId }: Event): boolean => (reference ?? quoteId) !== undefined;
  const isTwin = ({ intent: other, recentAt = 0 }: Payment): boolean =>
    other.merchantId === intent.merchantId &&
    other.amountMinor === amountMinor &&
    !(namesOrder(other) && namesOrder(intent)) &&
    entry.at - recentAt < 10 * MINUTE;
  check(!account.spent.some(isTwin), 'a possible duplicate is asked about', id);
  if (intent.mandateId) return;
  check(!decision.isVoid(account.confirmedAt), 'the first payment after a restore is asked about', id);

  const automatic = spentIn(decision, 'day').filter(
    ({ authorized, late }) => authorized?.tier === 'auto' && !authorized.mandateId && !late,
  );
  const isSmall =
    amountMinor <= limit(decision, 'autoMaxMinor') &&
    total(automatic) + amountMinor <= limit(decision, 'autoDailyMinor');
  check(
    isSmall && wasPaidBefore(decision) && !needsFactor(decision),
    'only small, familiar payments go through alone',
    id,
  );
}
