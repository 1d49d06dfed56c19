import type { Decider } from '#core/ledger';
import type { Money } from '#core/money';
import type { TransferOutcome } from '#spending/providers';
import { refundedOutsideMinor, takenByBankMinor } from './disputes.js';
import type { PaymentEvent, TransferEvent } from './events.js';
import { getPayment } from './history.js';
import type { Payment } from './payment.js';
import { totalOf } from './refund.js';
import type { Transfer } from './transfer.js';

// A refund of a destination charge reverses the merchant's transfer, and the provider does not undo that when the refund
// fails. From then on the payment's refunds leave the transfer alone, and transfers of our own, one at a time, bring
// the merchant to what they are due.

type NextTransfer = Pick<Transfer, 'amountMinor' | 'reverses'>;

const sum = (items: readonly Money[]): number => items.reduce((total, { amountMinor }) => total + amountMinor, 0);

/** Whether a new refund must leave the merchant's transfer alone. */
export function keepsTransfer({ refunds }: Payment): true | undefined {
  return refunds.some(({ transferReversed }) => transferReversed) || undefined;
}

export function openTransfer({ transfers }: Payment): Transfer | undefined {
  return transfers?.find(({ status }) => status === 'processing');
}

/** What the provider has refused is finance's to settle by bank, so it is never asked for again. */
export function nextTransfer(payment: Payment): NextTransfer | undefined {
  if (!keepsTransfer(payment) || openTransfer(payment)) return undefined;
  const { refunds, transfers = [], disputes } = payment;
  const total = (status: Transfer['status'], isReversal: boolean): number =>
    sum(transfers.filter((transfer) => transfer.status === status && (transfer.reverses !== undefined) === isReversal));
  const fromOurBalance = refunds.filter((refund) => refund.keepsTransfer);
  const takenMinor = sum(refunds.filter((refund) => refund.transferReversed)) + total('made', true);
  const heldMinor = takenMinor - total('made', false) - totalOf(fromOurBalance, 'refunded');
  if (heldMinor < 0) return reversalOf(payment, -heldMinor - total('failed', true));
  // A refund that is under way will use the money, and merchants bear disputes.
  const amountMinor =
    heldMinor - totalOf(fromOurBalance, 'processing') - takenByBankMinor(disputes) - total('failed', false);
  return amountMinor > 0 ? { amountMinor } : undefined;
}

/** As much of the amount as the first transfer that is not yet fully reversed can give. */
function reversalOf(payment: Payment, wantedMinor: number): NextTransfer | undefined {
  if (wantedMinor <= 0) return undefined;
  const { intent, refunds, transfers = [], outsideRefunds } = payment;
  const made = transfers.filter(({ status }) => status === 'made');
  const reversing = refunds.filter((refund) => !refund.keepsTransfer);
  const reversedByRefundsMinor =
    totalOf(reversing, 'processing', 'refunded') +
    sum(reversing.filter((refund) => refund.transferReversed)) +
    refundedOutsideMinor(outsideRefunds);
  const original = { providerRef: 'original', amountMinor: intent.amountMinor - reversedByRefundsMinor };
  for (const { providerRef, amountMinor } of [original, ...made.filter(({ reverses }) => reverses === undefined)]) {
    const leftMinor = amountMinor - sum(made.filter(({ reverses }) => reverses === providerRef));
    if (leftMinor > 0) return { amountMinor: Math.min(wantedMinor, leftMinor), reverses: providerRef };
  }
  return undefined;
}

export const requestTransfer: Decider<{ paymentId: string }, TransferEvent> = {
  name: 'RequestTransfer',
  prefetch: ({ paymentId }) => [paymentId],
  decide(stream, { paymentId }) {
    const payment = getPayment(stream, paymentId);
    const next = nextTransfer(payment);
    if (!next) return [];
    // Numbered in each direction, so that one which a restore has lost is asked for again under the id that it had.
    const direction = ({ reverses }: NextTransfer): string => (reverses === undefined ? 'transfer' : 'reversal');
    const earlier = payment.transfers?.filter((transfer) => direction(transfer) === direction(next)) ?? [];
    const transferId = `${paymentId}:${direction(next)}:${earlier.length + 1}`;
    return [{ type: 'TransferRequested', paymentId, transferId, ...next, currency: payment.intent.currency }];
  },
};

export const recordTransfer: Decider<
  { paymentId: string; transferId: string; outcome: TransferOutcome },
  PaymentEvent
> = {
  name: 'RecordTransfer',
  urgent: true,
  prefetch: ({ paymentId }) => [paymentId],
  decide(stream, { paymentId, transferId, outcome }) {
    const transfer = getPayment(stream, paymentId).transfers?.find((one) => one.transferId === transferId);
    if (!transfer || transfer.status === 'made') return [];
    const { reverses, amountMinor, currency } = transfer;
    const about = { paymentId, transferId, reverses, amountMinor, currency };
    // Money that has moved is booked, even if another instance was refused first.
    if (outcome.status === 'succeeded')
      return [{ type: 'Transferred', ...about, amountMinor: outcome.amountMinor, providerRef: outcome.providerRef }];
    if (outcome.status === 'unknown' || transfer.status === 'failed') return [];
    return [
      { type: 'TransferFailed', ...about, code: outcome.code },
      { type: 'AlertRaised', paymentId, code: 'transfer_failed' },
    ];
  },
};
