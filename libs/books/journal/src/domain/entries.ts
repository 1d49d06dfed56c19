import { userKeyOfId } from '#core/ledger';
import type { Money } from '#core/money';
import type { PaymentEvent } from '#spending/payments';
import type { RowKind } from '#books/statements';
import { type AccountKey, type Book, bookOf } from './accounts.js';
import type { MerchantPayoutRecorded } from './merchant-payouts.js';
import type { AdjustmentPosted, Movement, PostingEvent, ExpectedEntry, StatementMovementsPosted } from './postings.js';

export const ENTRY_KINDS = [
  'payment',
  'refund',
  'refund_failure',
  'transfer',
  'transfer_reversal',
  'dispute',
  'dispute_reversal',
  'dispute_fee',
  'merchant_payout',
  'adjustment',
  'fee',
  'deduction',
  'payout',
  'cleared',
  'other_sales',
  'other',
] as const;
export type EntryKind = (typeof ENTRY_KINDS)[number];

/** What an entry is about. */
interface EntrySubject {
  readonly book: Book;
  readonly provider?: string;
  readonly paymentId?: string;
  readonly merchantId?: string;
  readonly agentId?: string;
  readonly userKey?: string;
}

/** One positive amount from one account to another, so no entry can be out of balance. */
export interface JournalEntry extends Money, EntrySubject {
  readonly kind: EntryKind;
  readonly debit: AccountKey;
  readonly credit: AccountKey;
  readonly reference: string;
  /** When the money moved, if that was before the commit. */
  readonly occurredAt?: number;
  readonly standsInFor?: ExpectedEntry;
}

/** What the journal has to remember of a payment to book what happens to it later. */
export interface BookedPayment extends EntrySubject {
  readonly provider: string;
  /** A destination charge: the provider passed the money on to the merchant. */
  readonly passedOn: boolean;
}

export type JournalEvent = PaymentEvent | PostingEvent | MerchantPayoutRecorded;
type BookedPayments = ReadonlyMap<string, BookedPayment>;

type Post = (kind: EntryKind, debit: AccountKey, credit: AccountKey, amountMinor: number) => JournalEntry[];

/** A negative amount goes the other way, and zero posts nothing. */
function poster(
  about: EntrySubject & Pick<JournalEntry, 'currency' | 'reference' | 'occurredAt' | 'standsInFor'>,
): Post {
  return (kind, debit, credit, amountMinor) => {
    if (amountMinor > 0) return [{ ...about, kind, debit, credit, amountMinor }];
    return amountMinor < 0 ? [{ ...about, kind, debit: credit, credit: debit, amountMinor: -amountMinor }] : [];
  };
}

export function bookedPayment(event: JournalEvent & { type: 'Executed' }): BookedPayment {
  const { paymentId, provider, sandbox, merchantId, agentId, destination } = event;
  const userKey = userKeyOfId(paymentId);
  return { book: bookOf(sandbox), provider, paymentId, merchantId, agentId, userKey, passedOn: !!destination };
}

/** The payment that `entriesOf` must be given to book this event, if any. */
export function paymentNeededBy(event: JournalEvent): string | undefined {
  switch (event.type) {
    case 'Executed':
    case 'Refunded':
    case 'RefundFailed':
    case 'Transferred':
    case 'DisputeFundsWithdrawn':
    case 'DisputeFundsReinstated':
      return event.paymentId;
    case 'AdjustmentPosted':
      return event.concerns;
    default:
      return undefined;
  }
}

/** `commit` is all the events that were recorded with this one. */
export function entriesOf(
  event: JournalEvent,
  commit: readonly JournalEvent[],
  payments: BookedPayments,
): JournalEntry[] {
  const paymentId = paymentNeededBy(event);
  const payment = paymentId === undefined ? undefined : payments.get(paymentId);
  switch (event.type) {
    case 'StatementMovementsPosted':
      return event.movements.flatMap((movement) => movementEntries(event, movement));
    case 'AdjustmentPosted':
      return adjustmentEntries(event, payment);
    case 'MerchantPayoutRecorded': {
      const { book, merchantId, currency, reference, amountMinor, returned, paidAt } = event;
      const post = poster({ book, merchantId, currency, reference, occurredAt: paidAt });
      return post('merchant_payout', 'merchant_payable', 'bank', returned ? -amountMinor : amountMinor);
    }
    default:
      return payment ? paymentEntries(event, commit, payment) : [];
  }
}

function paymentEntries(event: PaymentEvent, commit: readonly JournalEvent[], payment: BookedPayment): JournalEntry[] {
  const balance = `provider_balance:${payment.provider}` as const;
  const clearing = `provider_clearing:${payment.provider}` as const;
  const owed = 'merchant_payable';
  switch (event.type) {
    case 'Executed': {
      const post = poster({ ...payment, currency: event.currency, reference: event.providerRef });
      const paid = post('payment', balance, owed, event.amountMinor);
      return payment.passedOn ? [...paid, ...post('transfer', owed, clearing, event.amountMinor)] : paid;
    }
    case 'Refunded': {
      const post = poster({ ...payment, currency: event.currency, reference: event.refundId });
      const refunded = post('refund', owed, balance, event.amountMinor);
      const reversedMinor = payment.passedOn && !event.keepsTransfer ? event.amountMinor : 0;
      return [...refunded, ...post('transfer_reversal', clearing, owed, reversedMinor)];
    }
    case 'RefundFailed': {
      // Only a refund that had succeeded was booked. Its money comes back to us, even from a destination charge.
      const wasBooked = commit.some((other) => other.type === 'AlertRaised' && other.code === 'late_refund_failure');
      const post = poster({ ...payment, currency: event.currency, reference: event.refundId });
      if (wasBooked) return post('refund_failure', balance, owed, event.amountMinor);
      // A pending refund's money went out and came back, but the transfer that it reversed stays reversed.
      return post('transfer_reversal', clearing, owed, event.transferReversed ? event.amountMinor : 0);
    }
    case 'Transferred': {
      const post = poster({ ...payment, currency: event.currency, reference: event.providerRef });
      return event.reverses === undefined
        ? post('transfer', owed, clearing, event.amountMinor)
        : post('transfer_reversal', clearing, owed, event.amountMinor);
    }
    case 'DisputeFundsWithdrawn':
    case 'DisputeFundsReinstated': {
      const post = poster({ ...payment, currency: event.currency, reference: event.disputeId });
      const sign = event.type === 'DisputeFundsWithdrawn' ? 1 : -1;
      return [
        ...post(sign > 0 ? 'dispute' : 'dispute_reversal', owed, clearing, sign * event.amountMinor),
        ...post('dispute_fee', 'dispute_fees', clearing, sign * event.feeMinor),
      ];
    }
    default:
      return [];
  }
}

function adjustmentEntries(event: AdjustmentPosted, payment: BookedPayment | undefined): JournalEntry[] {
  const { provider, currency, breakId, occurredAt, amountMinor, standsInFor } = event;
  const merchantId = payment?.merchantId ?? event.merchantId;
  const against = event.against === 'merchant_payable' && merchantId === undefined ? 'suspense' : event.against;
  const subject = { ...payment, book: bookOf(event.sandbox), provider, merchantId };
  const post = poster({ ...subject, currency, reference: breakId, occurredAt, standsInFor });
  return post('adjustment', `provider_balance:${provider}`, against, amountMinor);
}

const SALES: readonly RowKind[] = ['payment', 'payment_failure', 'refund', 'refund_failure'];

function movementEntries(
  { provider, sandbox, statementId }: StatementMovementsPosted,
  movement: Movement,
): JournalEntry[] {
  const { kind, currency, occurredAt, grossMinor, feeMinor, deductionMinor } = movement;
  const post = poster({ book: bookOf(sandbox), provider, currency, reference: statementId, occurredAt });
  const balance = `provider_balance:${provider}` as const;
  const clearing = `provider_clearing:${provider}` as const;
  const netMinor = grossMinor - feeMinor - deductionMinor;
  if (movement.otherSales) return post('other_sales', balance, 'other_sales', netMinor);
  // The dispute's own event has booked both its amount and its fee, against clearing.
  if (kind === 'dispute' || kind === 'dispute_reversal') return post('cleared', balance, clearing, netMinor);

  const charges = [
    ...post('fee', 'provider_fees', balance, feeMinor),
    ...post('deduction', 'deductions', balance, deductionMinor),
  ];
  if (SALES.includes(kind)) return charges;
  switch (kind) {
    case 'transfer':
    case 'transfer_reversal':
      return [...post('cleared', balance, clearing, grossMinor), ...charges];
    case 'payout':
    case 'payout_reversal':
      return [...post('payout', balance, 'bank', grossMinor), ...charges];
    case 'fee':
      return [...post('fee', balance, 'provider_fees', grossMinor), ...charges];
    default:
      return [...post('other', balance, 'suspense', grossMinor), ...charges];
  }
}
