import type { Actor } from '#core/ledger';
import type { Money } from '#core/money';
import type { Book } from './accounts.js';
import type { AccountBalance, MovementTotal } from './sums.js';
import type { PeriodDates } from './dates.js';

/** The breaks about the period's money, as they stood when it closed. */
export interface ReportedBreaks {
  readonly provider: string;
  readonly kind: string;
  readonly status: string;
  readonly currency: string;
  readonly count: number;
  readonly differenceMinor: number;
}

export interface BookReport {
  readonly accounts: readonly AccountBalance[];
  readonly movements: readonly MovementTotal[];
  /** Providers' and dispute fees, less those given back. */
  readonly fees: readonly Money[];
  readonly breaks: readonly ReportedBreaks[];
}

export interface PeriodReport extends PeriodDates, Readonly<Record<Book, BookReport>> {
  readonly period: string;
  readonly timeZone: string;
  readonly closedAt: string;
  readonly closedBy?: Actor;
  readonly chartVersion: number;
}
