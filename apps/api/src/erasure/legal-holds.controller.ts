import { Body, Controller, Delete, Get, Post, Query } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ApiTags } from '@nestjs/swagger';
import {
  HOLD_STATUSES,
  type HoldFilter,
  type HoldStatus,
  type HoldView,
  LegalHolds,
  PlaceLegalHold,
  ReleaseLegalHold,
} from '#oversight/erasure';
import type { Page } from '#core/database';
import type { Caller } from '#context/identity';
import { id, line, oneOf, Optional, Required } from '#core/validation';
import { By } from '../http/access.js';
import { Operation } from '../http/operation.js';
import { TimedPageQuery } from '../http/paging.js';
import { Actor, Always, Nullable, Sometimes } from '../http/replies.js';
import { Path } from '../http/validation.js';

class NewLegalHold {
  @Required(id) userId!: string;
  @Required(line(1_000), 'For staff. The user is never shown it.') reason!: string;
}

class LegalHold implements HoldView {
  @Always('string') id!: string;
  @Always(HOLD_STATUSES) status!: HoldStatus;
  @Nullable('string', 'Null once the user has been erased.') userId!: string | null;
  @Sometimes('string', 'Only for an admin, and until the user has been erased.') reason?: string;
  @Sometimes(Actor) placedBy?: Actor;
  @Always('time') placedAt!: string;
  @Sometimes('time') releasedAt?: string;
}

class LegalHoldQuery extends TimedPageQuery implements HoldFilter {
  @Optional(id) userId?: string;
  @Optional(oneOf(HOLD_STATUSES)) status?: HoldStatus;
}

@ApiTags('Erasure')
@Controller('v1/legal-holds')
export class LegalHoldsController {
  constructor(
    private readonly holds: LegalHolds,
    private readonly commands: CommandBus,
  ) {}

  @Post()
  @Operation({ summary: 'Keep a user from being erased', roles: ['admin'], creates: true, returns: LegalHold })
  placeLegalHold(@Body() { userId, reason }: NewLegalHold, @By() caller: Caller): Promise<LegalHold> {
    return this.commands.execute(new PlaceLegalHold({ userId, reason }, caller));
  }

  @Get()
  @Operation({ summary: 'List legal holds', roles: ['admin', 'auditor'], pageOf: LegalHold })
  listLegalHolds(@Query() query: LegalHoldQuery, @By() { principal }: Caller): Promise<Page<LegalHold>> {
    return this.holds.list(query, principal.role === 'admin');
  }

  @Delete(':id')
  @Operation({
    summary: 'Release a legal hold',
    description: 'An erasure that waited only for it follows within seconds.',
    roles: ['admin'],
  })
  releaseLegalHold(@Path() holdId: string, @By() caller: Caller): Promise<void> {
    return this.commands.execute(new ReleaseLegalHold({ holdId }, caller));
  }
}
