import { Body, Controller, Get, Post, Put, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { Page } from '#core/database';
import {
  type BookReport as BookReportView,
  type CalendarSettings,
  isPeriod,
  type PeriodReport as PeriodReportView,
  type ReportedBreaks as ReportedBreaksView,
} from '#books/journal';
import { type CalendarView, Periods } from '#books/periods';
import type { Caller } from '#context/identity';
import type { Money } from '#core/money';
import { integer, Optional, Required, satisfying, timeZone } from '#core/validation';
import { By } from '../http/access.js';
import { Operation } from '../http/operation.js';
import { PageQuery } from '../http/paging.js';
import { Actor, Always, Nullable, Sometimes } from '../http/replies.js';
import { Path } from '../http/validation.js';
import { AccountBalance, MovementTotal } from './journal.dto.js';

const period = satisfying({ type: 'string' }, 'a day such as 2027-01-31, or a month such as 2027-01', isPeriod);

class CalendarChanges implements CalendarSettings {
  @Required(timeZone, 'Entries that are already posted keep their dates.') timeZone!: string;
  @Optional(integer(0, 366), 'Whole days after which a period closes by itself. Without it, none does.')
  closeAfterDays?: number;
}

class BooksCalendar implements CalendarView {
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

class PeriodReport implements PeriodReportView {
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

@ApiTags('Journal')
@Controller('v1/journal')
export class PeriodsController {
  constructor(private readonly periods: Periods) {}

  @Get('calendar')
  @Operation({
    summary: "Get the books' time zone and first open day",
    roles: ['finance', 'auditor'],
    returns: BooksCalendar,
  })
  getCalendar(): Promise<BooksCalendar> {
    return this.periods.calendar();
  }

  @Put('calendar')
  @Operation({ summary: "Set the books' time zone and when periods close", roles: ['finance'], returns: BooksCalendar })
  setCalendar(@Body() settings: CalendarChanges, @By() caller: Caller): Promise<BooksCalendar> {
    return this.periods.setCalendar(settings, caller);
  }

  @Post('periods/:period/close')
  @Operation({
    summary: 'Close a day or a month',
    description: 'This locks it and every day before it, for good. Closing it again gives the same report.',
    roles: ['finance'],
    returns: PeriodReport,
  })
  closePeriod(@Path('period', period) name: string, @By() caller: Caller): Promise<PeriodReport> {
    return this.periods.close(name, caller);
  }

  @Get('periods')
  @Operation({ summary: 'List the reports of closed periods', roles: ['finance', 'auditor'], pageOf: PeriodReport })
  listPeriods(@Query() query: PageQuery): Promise<Page<PeriodReport>> {
    return this.periods.reports(query);
  }

  @Get('periods/:period')
  @Operation({ summary: "Get a closed period's report", roles: ['finance', 'auditor'], returns: PeriodReport })
  getPeriod(@Path('period', period) name: string): Promise<PeriodReport> {
    return this.periods.report(name);
  }
}
