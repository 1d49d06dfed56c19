import type { Money } from '#core/money';
import { type AccountKey, type Book, type Chart, type ChartAccount, chartAccount } from './accounts.js';
import type { EntryKind } from './entries.js';

/** Like entries, added up. */
export interface MovementTotal extends Money {
  readonly kind: EntryKind;
  readonly debit: AccountKey;
  readonly credit: AccountKey;
  readonly entries: number;
}

/** Balances are debits less credits, so what is owed to others is negative. */
export interface AccountBalance extends ChartAccount {
  readonly account: AccountKey;
  readonly currency: string;
  readonly openingMinor: number;
  readonly debitMinor: number;
  readonly creditMinor: number;
  readonly closingMinor: number;
}

export interface Totals {
  readonly currency: string;
  readonly payments: number;
  readonly paidMinor: number;
  /** Less refunds that failed later. */
  readonly refundedMinor: number;
  /** Less what came back when a dispute was won. */
  readonly disputedMinor: number;
  /** Passed on by the provider, or paid by finance. */
  readonly paidOutMinor: number;
  /** What adjustments added to what is owed. */
  readonly adjustedMinor: number;
  /** Paid, less refunded, disputed and paid out, plus adjusted. */
  readonly owedMinor: number;
  readonly feesMinor: number;
}

/** Debits less credits on these accounts. */
function netOf(movements: readonly MovementTotal[], ...accounts: AccountKey[]): number {
  return movements.reduce(
    (sum, { debit, credit, amountMinor }) =>
      sum + amountMinor * (Number(accounts.includes(debit)) - Number(accounts.includes(credit))),
    0,
  );
}

function byCurrency(movements: readonly MovementTotal[]): [string, MovementTotal[]][] {
  const currencies = [...new Set(movements.map(({ currency }) => currency))].sort();
  return currencies.map((code) => [code, movements.filter(({ currency }) => currency === code)]);
}

export function totalsOf(movements: readonly MovementTotal[]): Totals[] {
  return byCurrency(movements).map(([currency, all]) => {
    const of = (...kinds: EntryKind[]): MovementTotal[] => all.filter(({ kind }) => kinds.includes(kind));
    const takenOff = (some: MovementTotal[]): number => netOf(some, 'merchant_payable');
    return {
      currency,
      payments: of('payment').reduce((count, { entries }) => count + entries, 0),
      paidMinor: 0 - takenOff(of('payment')),
      refundedMinor: takenOff(of('refund', 'refund_failure')),
      disputedMinor: takenOff(of('dispute', 'dispute_reversal')),
      paidOutMinor: takenOff(of('transfer', 'transfer_reversal', 'merchant_payout')),
      adjustedMinor: 0 - takenOff(of('adjustment')),
      owedMinor: 0 - takenOff(all),
      feesMinor: netOf(all, 'provider_fees', 'dispute_fees'),
    };
  });
}

/** A trial balance: every account that `before` or `during` touches, by currency. */
export function balancesOf(
  before: readonly MovementTotal[],
  during: readonly MovementTotal[],
  chart: Chart,
  book: Book,
): AccountBalance[] {
  return byCurrency([...before, ...during]).flatMap(([currency, all]) => {
    const [earlier = [], within = []] = [before, during].map((some) => some.filter((one) => one.currency === currency));
    return [...new Set(all.flatMap(({ debit, credit }) => [debit, credit]))].sort().map((account) => {
      const side = (name: 'debit' | 'credit'): number =>
        within.reduce((sum, movement) => (movement[name] === account ? sum + movement.amountMinor : sum), 0);
      return {
        account,
        ...chartAccount(chart, account, book),
        currency,
        openingMinor: netOf(earlier, account),
        debitMinor: side('debit'),
        creditMinor: side('credit'),
        closingMinor: netOf(all, account),
      };
    });
  });
}
