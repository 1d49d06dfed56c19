import { CommandBus } from '@nestjs/cqrs';
import type { Origin } from '#core/ledger';
import { sameMoney } from '#core/money';
import { type Payment, RecordLookUp } from '#spending/payments';
import type { Providers } from '#spending/providers';
import { Refusal } from '#core/refusal';
import { lookUpItem, recordsOf } from './accounts.js';
import type { AdjustmentRequest, BreakFacts, SideStatus } from './domain/breaks.js';
import { ledgerItemsOf, observationOf } from './domain/matching.js';

interface Adjusting {
  readonly facts: BreakFacts;
  readonly payment: Payment;
  readonly adjust: AdjustmentRequest;
}

function lateStatusOf({ kind, subject, refund, sides }: BreakFacts): SideStatus | undefined {
  if (kind !== 'status_differs') return undefined;
  if (subject === 'payment') return sides.ledger?.standing === 'paid' ? undefined : 'paid';
  return refund !== undefined && sides.ledger?.standing === 'paid' ? 'unpaid' : undefined;
}

function requireWholeToMerchant({ facts, adjust }: Adjusting): void {
  const whole = facts.difference.amountMinor;
  if (adjust.against === 'merchant_payable' && (adjust.amountMinor ?? whole) === whole) return;
  const what = facts.subject === 'payment' ? 'This payment was charged after all' : 'This refund has failed';
  const detail = `${what}, so it is booked whole on the payment. Adjust against merchant_payable, with no amount.`;
  throw new Refusal('unprocessable', 'booked_on_payment', detail);
}

/**
 * A charge that succeeded after we recorded it as failed, or a refund that failed after we recorded it as made, belongs
 * on the payment, from which the journal books it. As an adjustment, it would be booked again when its webhook came.
 * Returns whether the payment now has that outcome.
 */
export async function bookLateOutcome(
  commands: CommandBus,
  providers: Providers,
  adjusting: Adjusting,
  origin: Origin,
): Promise<boolean> {
  const { facts, payment } = adjusting;
  const late = lateStatusOf(facts);
  const item = ledgerItemsOf(payment).find(({ refund }) => refund === facts.refund);
  if (!late || !item || Math.abs(facts.difference.amountMinor) !== item.amountMinor) return false;
  if (facts.difference.currency !== item.currency) return false;
  if (item.standing === late) {
    requireWholeToMerchant(adjusting);
    return true;
  }
  if (payment.redeemed) {
    const detail = `The host's checkout has to report this ${facts.subject}'s outcome, which books it. Then resolve the break.`;
    throw new Refusal('unprocessable', 'outcome_not_reported', detail);
  }
  const records = recordsOf(providers, facts);
  const record = records && (await lookUpItem(records, payment, item));
  if (!record || observationOf(record, item.at).standing !== late || !sameMoney(record, item)) return false;
  requireWholeToMerchant(adjusting);
  const lookedUp = { paymentId: facts.concerns, refundId: item.refund, providerRef: item.ref };
  await commands.execute(new RecordLookUp({ ...lookedUp, outcome: record.outcome }, origin));
  return true;
}
