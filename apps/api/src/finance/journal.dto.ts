import {
  type AccountBalance as AccountBalanceView,
  type AccountKey,
  type Book,
  BOOKS,
  type Dimension,
  DIMENSIONS,
  ENTRY_KINDS,
  type EntryKind,
  EXPORT_FORMATS,
  type ExportFormatName,
  type MerchantPayout as MerchantPayoutView,
  type MovementTotal as MovementTotalView,
  type Selection,
  type Totals,
  type TotalsView,
  type TrialBalance as TrialBalanceView,
} from '#books/journal';
import { amountMinor, currency, date, flag, id, instant, line, oneOf, Optional, Required } from '#core/validation';
import { PageQuery } from '../http/paging.js';
import { Always, Nullable, Sometimes } from '../http/replies.js';

const InBook = Optional(oneOf(BOOKS), '`live` by default. Sandbox money is never in the live book.');
const FromDate = Optional(date, 'The first posting date. By default, the beginning.');
const ToDate = Optional(date, 'The last posting date. Alone, it gives the figures as of that date.');

export class BalancesQuery implements Selection {
  @InBook book?: Book;
  @FromDate fromDate?: string;
  @ToDate toDate?: string;
}

export class ExportQuery extends BalancesQuery {
  @Optional(oneOf(Object.keys(EXPORT_FORMATS)), '`csv` by default.') format?: ExportFormatName;
}

export class JournalTotalsQuery extends PageQuery implements Selection {
  @Required(oneOf(DIMENSIONS)) by!: Dimension;
  @Optional(id, 'Only this day, merchant, agent or user.') id?: string;
  @InBook book?: Book;
  @FromDate fromDate?: string;
  @ToDate toDate?: string;
}

export class AccountBalance implements AccountBalanceView {
  @Always('string', "Countersign's name for it.") account!: AccountKey;
  @Always('string', 'From the chart.') code!: string;
  @Always('string', 'From the chart.') name!: string;
  @Always('string') currency!: string;
  @Always('integer', 'Debits less credits.') openingMinor!: number;
  @Always('integer') debitMinor!: number;
  @Always('integer') creditMinor!: number;
  @Always('integer', 'Debits less credits.') closingMinor!: number;
}

export class MovementTotal implements MovementTotalView {
  @Always(ENTRY_KINDS) kind!: EntryKind;
  @Always('string') debit!: AccountKey;
  @Always('string') credit!: AccountKey;
  @Always('integer') entries!: number;
  @Always('integer') amountMinor!: number;
  @Always('string') currency!: string;
}

export class TrialBalance implements TrialBalanceView {
  @Always(BOOKS) book!: Book;
  @Always('integer') chartVersion!: number;
  @Always({ list: AccountBalance }) accounts!: AccountBalance[];
  @Always({ list: MovementTotal }) movements!: MovementTotal[];
}

class CurrencyTotals implements Totals {
  @Always('string') currency!: string;
  @Always('integer') payments!: number;
  @Always('integer') paidMinor!: number;
  @Always('integer', 'Less refunds that failed later.') refundedMinor!: number;
  @Always('integer', 'Less what came back.') disputedMinor!: number;
  @Always('integer', 'To merchants, by the provider or by finance.') paidOutMinor!: number;
  @Always('integer', 'What adjustments added to what is owed.') adjustedMinor!: number;
  @Always('integer', 'To merchants: paid, less refunded, disputed and paid out, plus adjusted.') owedMinor!: number;
  @Always('integer', 'Fees from statements are only in totals by day.') feesMinor!: number;
}

export class JournalTotals implements TotalsView {
  @Nullable('string', 'The date, merchant, agent or user. Null for an erased user.') id!: string | null;
  @Always(BOOKS) book!: Book;
  @Always({ list: CurrencyTotals }) currencies!: CurrencyTotals[];
}

export class NewMerchantPayout {
  @Required(id) merchantId!: string;
  @Required(amountMinor) amountMinor!: number;
  @Required(currency) currency!: string;
  @Required(line(200), "The bank's reference. It is not sealed, so leave personal details out.") reference!: string;
  @Optional(instant, 'Now by default.') paidAt?: number;
  @Optional(flag, 'The money came from the merchant, or an earlier record was wrong.') returned?: boolean;
  @InBook book?: Book;
}

export class MerchantPayout implements Omit<MerchantPayoutView, 'payoutId' | 'paidAt'> {
  @Always('string') id!: string;
  @Always('string') merchantId!: string;
  @Always('integer') amountMinor!: number;
  @Always('string') currency!: string;
  @Always('string') reference!: string;
  @Sometimes('time') paidAt?: string;
  @Always('boolean') returned!: boolean;
  @Always(BOOKS) book!: Book;
}
