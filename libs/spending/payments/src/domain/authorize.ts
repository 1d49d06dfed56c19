import { profileOf } from '#context/directory';
import type { StreamView } from '#core/ledger';
import { EXTERNAL_PROVIDER } from '#spending/providers';
import { localHour, SECOND_MS } from '#core/time';
import type { Intent, PaymentEvent, Verdict } from './events.js';
import { budgetOf, getMandate } from './mandates.js';
import type { PaymentPolicy } from './policy.js';
import { type Facts, fundingOf } from './rules.js';
import { currentWindow } from './spending.js';

/** The events by which a payment that has passed the rules starts to count, and may be charged. */
export function authorize(
  stream: StreamView,
  intent: Intent,
  { tier, reasons }: Verdict,
  facts: Facts,
): PaymentEvent[] {
  const funding = fundingOf(stream, facts);
  if (!funding) throw new Error('The rules passed a payment that has no payment method');
  const policy = facts.policy.document;
  const authorized: PaymentEvent = {
    type: 'PaymentAuthorized',
    ...intent,
    tier,
    reasons,
    route: funding.route,
    sandbox: funding.sandbox,
    day: currentWindow(stream, 'day'),
    month: currentWindow(stream, 'month'),
    mandatePeriod:
      intent.mandateId === undefined ? undefined : budgetOf(stream, getMandate(stream, intent.mandateId)).window,
    redeemBy:
      funding.route.provider === EXTERNAL_PROVIDER ? stream.now + policy.external.redeemSeconds * SECOND_MS : undefined,
  };
  if (!isLargeAtNight(stream, intent, policy)) return [authorized];
  return [authorized, { type: 'AlertRaised', paymentId: intent.paymentId, code: 'large_night_payment' }];
}

function isLargeAtNight(
  stream: StreamView,
  { amountMinor, currency }: Intent,
  { currencies, night }: PaymentPolicy,
): boolean {
  const limits = currencies[currency];
  if (!limits || amountMinor < (limits.nightAlertFromMinor ?? limits.strongFromMinor)) return false;
  const hoursAfterNightfall = (hour: number): number => (hour - night.fromHour + 24) % 24;
  return hoursAfterNightfall(localHour(stream.now, profileOf(stream).timeZone)) < hoursAfterNightfall(night.untilHour);
}
