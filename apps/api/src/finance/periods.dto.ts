import {
  type BookReport as BookReportView,
  type CalendarSettings,
  isPeriod,
  type PeriodReport as PeriodReportView,
  type ReportedBreaks as ReportedBreaksView,
} from '#books/journal';
import type { CalendarView } from '#books/periods';
import type { Money } from '#core/money';
import { integer, Optional, Required, satisfying, timeZone } from '#core/validation';
import { Actor, Always, Nullable, Sometimes } from '../http/replies.js';
import { AccountBalance, MovementTotal } from './journal.dto.js';

export const period = satisfying({ type: 'string' }, 'a day such as 2027-01-31, or a month such as 2027-01', isPeriod);

export class CalendarChanges implements CalendarSettings {
  @Required(timeZone, 'Entries that are already posted keep their dates.') timeZone!: string;
  @Optional(integer(0, 366), 'Whole days after which a period closes by itself. Without it, none does.')
  closeAfterDays?: number;
}

export class BooksCalendar implements CalendarView {
  @Always('string') timeZone!: string;
  @Sometimes('integer') closeAfterDays?: number;
  @Nullable('string', 'The first day that is not locked.') openFrom!: string | null;
}

class ReportedFees implements Money {
  @Always('integer') amountMinor!: number;
  @Always('string') currency!: string;
}

class ReportedBreaks implements ReportedBreaksView {
  @Always('string') provider!: string;
  @Always('string') kind!: string;
  @Always('string', 'When the period closed.') status!: string;
  @Always('string') currency!: string;
  @Always('integer') count!: number;
  @Always('integer') differenceMinor!: number;
}

class BookReport implements BookReportView {
  @Always({ list: AccountBalance }) accounts!: readonly AccountBalance[];
  @Always({ list: MovementTotal }) movements!: readonly MovementTotal[];
  @Always({ list: ReportedFees }) fees!: readonly ReportedFees[];
  @Always({ list: ReportedBreaks }) breaks!: readonly ReportedBreaks[];
}

export class PeriodReport implements PeriodReportView {
  @Always('string') period!: string;
  @Always(['day', 'month']) unit!: 'day' | 'month';
  @Always('string') fromDate!: string;
  @Always('string') toDate!: string;
  @Always('string') timeZone!: string;
  @Always('time') closedAt!: string;
  @Sometimes(Actor) closedBy?: Actor;
  @Always('integer') chartVersion!: number;
  @Always(BookReport) live!: BookReport;
  @Always(BookReport, 'Money that is not real.') sandbox!: BookReport;
}
