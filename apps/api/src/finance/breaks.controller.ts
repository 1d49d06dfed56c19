import { Body, Controller, Get, Post, Query } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ApiTags } from '@nestjs/swagger';
import type { Page } from '#core/database';
import { Breaks, type BreakView, type BulkResult, NoteBreak, ResolveBreak, ResolveBreaks } from '#books/reconciliation';
import type { Caller } from '#context/identity';
import { By } from '../http/access.js';
import { Operation } from '../http/operation.js';
import { Path } from '../http/validation.js';
import { Break, BreaksQuery, BulkOutcome, BulkResolution, NewNote, NewResolution } from './breaks.dto.js';

@ApiTags('Reconciliation')
@Controller('v1/breaks')
export class BreaksController {
  constructor(
    private readonly commands: CommandBus,
    private readonly breaks: Breaks,
  ) {}

  @Get()
  @Operation({ summary: 'Search breaks by when the money moved, newest first', roles: ['finance'], pageOf: Break })
  listBreaks(@Query() query: BreaksQuery): Promise<Page<BreakView>> {
    return this.breaks.list(query);
  }

  @Get(':id')
  @Operation({ summary: 'Get a break', roles: ['finance'], returns: Break })
  getBreak(@Path() breakId: string): Promise<BreakView> {
    return this.breaks.get(breakId);
  }

  @Post(':id/notes')
  @Operation({ summary: 'Add a note to a break', roles: ['finance'], returns: Break })
  noteBreak(@Path() breakId: string, @Body() { note }: NewNote, @By() caller: Caller): Promise<BreakView> {
    return this.commands.execute(new NoteBreak({ breakId, note }, caller));
  }

  @Post(':id/resolve')
  @Operation({ summary: 'Resolve a break', description: 'It moves no money.', roles: ['finance'], returns: Break })
  resolveBreak(@Path() breakId: string, @Body() body: NewResolution, @By() caller: Caller): Promise<BreakView> {
    return this.commands.execute(new ResolveBreak({ ...body, breakId }, caller));
  }

  @Post('resolve')
  @Operation({ summary: 'Resolve several breaks', roles: ['finance'], returns: BulkOutcome })
  resolveBreaks(@Body() body: BulkResolution, @By() caller: Caller): Promise<BulkResult> {
    return this.commands.execute(new ResolveBreaks(body, caller));
  }
}
