import { Body, Controller, Get, Post, Query } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ApiTags } from '@nestjs/swagger';
import type { Page } from '#core/database';
import {
  ReconciliationSearch,
  type Report,
  RequestReconciliation,
  RUN_STATUSES,
  RUN_TRIGGERS,
  type RunView,
  runView,
  type Total,
} from '#books/reconciliation';
import type { Caller } from '#context/identity';
import { instant, oneOf, Optional, Required, slug } from '#core/validation';
import { By } from '../http/access.js';
import { Operation } from '../http/operation.js';
import { TimedPageQuery } from '../http/paging.js';
import { Actor, Always, Sometimes } from '../http/replies.js';
import { Path } from '../http/validation.js';

class NewReconciliation {
  @Required(slug, "`stripe`, `alipay`, `sandbox`, or `external` for the host's checkout.") provider!: string;
  @Optional(instant, 'A day before `to` by default.') from?: number;
  @Optional(instant, 'Exclusive; now by default.') to?: number;
}

class ReconciliationsQuery extends TimedPageQuery {
  @Optional(slug) provider?: string;
  @Optional(oneOf(RUN_STATUSES)) status?: string;
}

class ReconciledTotal implements Total {
  @Always(['payment', 'refund']) subject!: Total['subject'];
  @Always('string') currency!: string;
  @Always('integer') count!: number;
  @Always('integer') amountMinor!: number;
}

class OtherSales {
  @Always({ list: ReconciledTotal }) provider!: Total[];
  @Always({ list: ReconciledTotal }) statement!: Total[];
}

class ReconciliationReport implements Report {
  @Always({ list: ReconciledTotal }) matched!: Total[];
  @Always({ list: ReconciledTotal }, 'Paid, and not yet due on any imported statement.') inTransit!: Total[];
  @Always({ list: ReconciledTotal }, 'Outcomes that the provider has still not given.') unknown!: Total[];
  @Always('integer', 'Unknown outcomes that this run settled.') settled!: number;
  @Always('object', 'How many of each kind it found, new or not.') breaks!: Report['breaks'];
  @Always(OtherSales, "The host's other sales on the same account.") otherSales!: OtherSales;
}

class Reconciliation implements Required<RunView> {
  @Always('string') id!: string;
  @Always(RUN_STATUSES) status!: RunView['status'];
  @Always(RUN_TRIGGERS) trigger!: RunView['trigger'];
  @Always('string') provider!: string;
  @Always('string') account!: string;
  @Always('boolean', 'True when the money is not real.') sandbox!: boolean;
  @Always('time') from!: string;
  @Always('time') to!: string;
  @Always(Actor) requestedBy!: Actor;
  @Always('time') requestedAt!: string;
  @Sometimes('time') endedAt!: string;
  @Sometimes(ReconciliationReport) report!: Report;
  @Sometimes('string') failure!: string;
}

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
