import { Body, Controller, Get, Post, Put, Query } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ApiTags } from '@nestjs/swagger';
import { Journal } from '#books/journal';
import type { Page } from '#core/database';
import { ClosePeriods, Periods, SetCalendar } from '#books/periods';
import type { Caller } from '#context/identity';
import { By } from '../http/access.js';
import { Operation } from '../http/operation.js';
import { PageQuery } from '../http/paging.js';
import { Path } from '../http/validation.js';
import { BooksCalendar, CalendarChanges, period, PeriodReport } from './periods.dto.js';

@ApiTags('Journal')
@Controller('v1/journal')
export class PeriodsController {
  constructor(
    private readonly commands: CommandBus,
    private readonly periods: Periods,
    private readonly journal: Journal,
  ) {}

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
    return this.commands.execute(new SetCalendar(settings, caller));
  }

  @Post('periods/:period/close')
  @Operation({
    summary: 'Close a day or a month',
    description: 'This locks it and every day before it, for good. Closing it again gives the same report.',
    roles: ['finance'],
    returns: PeriodReport,
  })
  async closePeriod(@Path('period', period) name: string, @By() caller: Caller): Promise<PeriodReport> {
    await this.commands.execute(new ClosePeriods({ periods: [name] }, caller));
    return this.periods.report(name);
  }

  @Get('periods')
  @Operation({ summary: 'List the reports of closed periods', roles: ['finance', 'auditor'], pageOf: PeriodReport })
  listPeriods(@Query() query: PageQuery): Promise<Page<PeriodReport>> {
    return this.journal.periodReports(query);
  }

  @Get('periods/:period')
  @Operation({ summary: "Get a closed period's report", roles: ['finance', 'auditor'], returns: PeriodReport })
  getPeriod(@Path('period', period) name: string): Promise<PeriodReport> {
    return this.periods.report(name);
  }
}
