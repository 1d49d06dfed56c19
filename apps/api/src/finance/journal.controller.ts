import { Body, Controller, Get, Post, Put, Query, Res } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import type { Page } from '#core/database';
import { CHART, ChartOfAccounts, Journal, JournalExport, RecordMerchantPayout } from '#books/journal';
import type { Caller } from '#context/identity';
import { Policies, PublishPolicy } from '#context/policy';
import { toIso } from '#core/time';
import { By } from '../http/access.js';
import { IdempotencyKey, idempotently } from '../http/idempotency.js';
import { Operation } from '../http/operation.js';
import { tagged } from '../http/versions.js';
import { IfMatch } from '../policy/if-match.js';
import {
  BalancesQuery,
  ExportQuery,
  JournalTotals,
  JournalTotalsQuery,
  MerchantPayout,
  NewMerchantPayout,
  TrialBalance,
} from './journal.dto.js';

@ApiTags('Journal')
@Controller('v1/journal')
export class JournalController {
  constructor(
    private readonly journal: Journal,
    private readonly exports: JournalExport,
    private readonly policies: Policies,
    private readonly commands: CommandBus,
  ) {}

  @Get('balances')
  @Operation({ summary: "Get every account's balance", roles: ['finance', 'auditor'], returns: TrialBalance })
  getBalances(@Query() query: BalancesQuery): Promise<TrialBalance> {
    return this.journal.balances(query);
  }

  @Get('totals')
  @Operation({ summary: 'List totals by day, merchant, agent or user', roles: ['finance'], pageOf: JournalTotals })
  listJournalTotals(@Query() query: JournalTotalsQuery): Promise<Page<JournalTotals>> {
    return this.journal.totals(query);
  }

  @Get('export')
  @Operation({
    summary: 'Export the journal as CSV or for hledger',
    roles: ['finance'],
    text: ['text/csv', 'text/plain'],
  })
  async exportJournal(
    @Query() { format = 'csv', ...selection }: ExportQuery,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const { name, mediaType, content } = await this.exports.open(format, selection);
    await reply.type(mediaType).header('content-disposition', `attachment; filename="${name}"`).send(content);
  }

  @Post('merchant-payouts')
  @Operation({
    summary: 'Record that a merchant was paid from the bank',
    description: 'It moves no money.',
    roles: ['finance'],
    idempotencyKey: 'required',
    returns: MerchantPayout,
  })
  async recordMerchantPayout(
    @Body() body: NewMerchantPayout,
    @IdempotencyKey() idempotencyKey: string,
    @By() caller: Caller,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<MerchantPayout> {
    const details = { book: 'live' as const, returned: false, ...body };
    const recorded = await this.commands.execute(new RecordMerchantPayout({ details, idempotencyKey }, caller));
    const { payoutId, paidAt, ...payout } = idempotently(reply, recorded);
    return { id: payoutId, ...payout, paidAt: paidAt === undefined ? undefined : toIso(paidAt) };
  }

  @Get('chart')
  @Operation({
    summary: 'Get the chart of accounts',
    description: 'The ETag is its version.',
    roles: ['finance', 'auditor'],
    returns: ChartOfAccounts,
  })
  getChart(@Res({ passthrough: true }) reply: FastifyReply): ChartOfAccounts {
    return { accounts: tagged(reply, this.policies.current(CHART)) };
  }

  @Put('chart')
  @Operation({
    summary: 'Map accounts to your chart',
    description: 'Accounts that are left out stay as they are.',
    roles: ['finance'],
    returns: ChartOfAccounts,
  })
  async setChart(
    @Body() { accounts }: ChartOfAccounts,
    @IfMatch() ifVersion: number[] | undefined,
    @By() caller: Caller,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<ChartOfAccounts> {
    return {
      accounts: tagged(
        reply,
        await this.commands.execute(new PublishPolicy({ kind: CHART, sections: accounts, ifVersion }, caller)),
      ),
    };
  }
}
