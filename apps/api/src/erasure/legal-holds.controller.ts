import { Body, Controller, Delete, Get, Post, Query } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ApiTags } from '@nestjs/swagger';
import { LegalHolds, PlaceLegalHold, ReleaseLegalHold } from '#oversight/erasure';
import type { Page } from '#core/database';
import type { Caller } from '#context/identity';
import { By } from '../http/access.js';
import { Operation } from '../http/operation.js';
import { Path } from '../http/validation.js';
import { LegalHold, LegalHoldQuery, NewLegalHold } from './legal-holds.dto.js';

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
