import { Body, Controller, Get, Post, Query } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ApiTags } from '@nestjs/swagger';
import type { Page } from '#core/database';
import { ReconciliationSearch, RequestReconciliation, type RunView, runView } from '#books/reconciliation';
import type { Caller } from '#context/identity';
import { By } from '../http/access.js';
import { Operation } from '../http/operation.js';
import { Path } from '../http/validation.js';
import { NewReconciliation, Reconciliation, ReconciliationsQuery } from './reconciliation.dto.js';

@ApiTags('Reconciliation')
@Controller('v1/reconciliations')
export class ReconciliationController {
  constructor(
    private readonly commands: CommandBus,
    private readonly search: ReconciliationSearch,
  ) {}

  @Post()
  @Operation({
    summary: "Reconcile the ledger with a provider's API and statements",
    description: 'A job carries it out. Get it until it is no longer `running`.',
    roles: ['finance'],
    creates: true,
    returns: Reconciliation,
  })
  async startReconciliation(@Body() body: NewReconciliation, @By() caller: Caller): Promise<RunView> {
    return runView(await this.commands.execute(new RequestReconciliation(body, caller)));
  }

  @Get()
  @Operation({ summary: 'List runs, newest first', roles: ['finance', 'auditor'], pageOf: Reconciliation })
  listReconciliations(@Query() query: ReconciliationsQuery): Promise<Page<RunView>> {
    return this.search.runs(query);
  }

  @Get(':id')
  @Operation({ summary: 'Get a run, with its report', roles: ['finance', 'auditor'], returns: Reconciliation })
  async getReconciliation(@Path() runId: string): Promise<RunView> {
    return runView(await this.search.run(runId));
  }
}
