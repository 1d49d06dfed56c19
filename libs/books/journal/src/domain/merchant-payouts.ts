import type { Decider, ForeignEvent, Slice, StreamView } from '#core/ledger';
import type { Money } from '#core/money';
import { keyReused, notFound, Refusal } from '#core/refusal';
import { DAY_MS } from '#core/time';
import type { Book } from './accounts.js';
import { FINANCE_STREAMS } from './postings.js';

/** Finance's record that it has paid a merchant from the bank. Countersign moves no money for it. */
export interface MerchantPayout extends Money {
  readonly payoutId: string;
  readonly merchantId: string;
  readonly book: Book;
  /** The bank's reference. */
  readonly reference: string;
  /** The money came from the merchant, or an earlier record was wrong. */
  readonly returned: boolean;
  readonly paidAt?: number;
}

export interface MerchantPayoutRecorded extends MerchantPayout {
  readonly type: 'MerchantPayoutRecorded';
}

export const merchantPayoutsSlice: Slice<null, MerchantPayoutRecorded | ForeignEvent> = {
  name: 'merchant-payouts',
  version: 1,
  streams: `${FINANCE_STREAMS}merchant-payouts`,
  initial: () => null,
  evolve: () => undefined,
  keysOf: (event) => (event.type === 'MerchantPayoutRecorded' ? [event.payoutId] : undefined),
};

/** An older payout is taken for a mistyped year, and an entry cannot be taken out again. */
const MAX_AGE_YEARS = 5;

const TERMS = ['merchantId', 'book', 'amountMinor', 'currency', 'reference', 'returned', 'paidAt'] as const;

function findPayout(stream: StreamView, payoutId: string): MerchantPayout | undefined {
  return stream.recall(payoutId)[0]?.event as MerchantPayoutRecorded | undefined;
}

export const recordMerchantPayout: Decider<
  { payout: MerchantPayout; merchantExists: boolean },
  MerchantPayoutRecorded
> = {
  name: 'RecordMerchantPayout',
  prefetch: ({ payout }) => [payout.payoutId],
  decide(stream, { payout, merchantExists }) {
    const earlier = findPayout(stream, payout.payoutId);
    if (earlier) return TERMS.every((term) => earlier[term] === payout[term]) ? [] : keyReused();
    if (!merchantExists) return notFound('merchant');
    if ((payout.paidAt ?? 0) > stream.now)
      return new Refusal('invalid', 'paid_in_future', 'paidAt is in the future. Record a payout once it is made.');
    if ((payout.paidAt ?? stream.now) < stream.now - MAX_AGE_YEARS * 366 * DAY_MS)
      return new Refusal('invalid', 'paid_too_long_ago', `paidAt is more than ${MAX_AGE_YEARS} years ago.`);
    return [{ type: 'MerchantPayoutRecorded', ...payout }];
  },
};
