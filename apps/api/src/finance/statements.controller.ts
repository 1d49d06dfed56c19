import { Body, Controller, Get, Post, Query, Req, Res } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ApiBody, ApiConsumes, ApiTags } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import pLimit from 'p-limit';
import type { Page } from '#core/database';
import {
  FetchBill,
  type Imported,
  ImportStatement,
  periodOf,
  ReconciliationSearch,
  type StatementView,
  statementView,
} from '#books/reconciliation';
import { parseMappingText } from '#books/statements';
import type { Caller } from '#context/identity';
import { Refusal } from '#core/refusal';
import { By } from '../http/access.js';
import { idempotently } from '../http/idempotency.js';
import { Operation } from '../http/operation.js';
import { Path } from '../http/validation.js';
import { tooManyImports, Uploads } from './statements-upload.js';
import { BillRequest, Statement, StatementsQuery, UploadQuery } from './statements.dto.js';

const MAX_IMPORTS_AT_ONCE = 4;
const MAX_WAITING_IMPORTS = 4;

@ApiTags('Statements')
@Controller('v1/statements')
export class StatementsController {
  private readonly uploads = new Uploads();
  private readonly imports = pLimit(MAX_IMPORTS_AT_ONCE);

  constructor(
    private readonly commands: CommandBus,
    private readonly search: ReconciliationSearch,
  ) {}

  @Post()
  @Operation({
    summary: "Import a provider's statement",
    description: 'The body is the file, of up to 1 GiB. A refused file imports nothing. A repeat gets 200.',
    roles: ['finance'],
    creates: true,
    returns: Statement,
  })
  @ApiConsumes('application/octet-stream')
  @ApiBody({ schema: { type: 'string', format: 'binary' } })
  importStatement(
    @Query() { from, to, mapping, ...options }: UploadQuery,
    @Req() request: FastifyRequest,
    @By() caller: Caller,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<StatementView> {
    const terms = {
      ...options,
      period: periodOf(from, to),
      mapping: mapping === undefined ? undefined : parseMappingText(mapping),
    };
    // Room is checked before the upload too, so that a large file is seldom sent only to be refused.
    this.requireRoom();
    return this.uploads.withFile(request, (path) =>
      this.inTurn(reply, () => this.commands.execute(new ImportStatement({ ...terms, path }, caller))),
    );
  }

  @Post('fetch')
  @Operation({
    summary: "Fetch a day's bill from Alipay or the sandbox, and import it",
    roles: ['finance'],
    creates: true,
    returns: Statement,
  })
  fetchStatement(
    @Body() { provider, day }: BillRequest,
    @By() caller: Caller,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<StatementView> {
    return this.inTurn(reply, async () => {
      const imported = await this.commands.execute(new FetchBill({ provider, day }, caller));
      if (!imported) throw new Refusal('not_found', 'bill_not_ready', `${provider} has no bill for ${day} yet.`);
      return imported;
    });
  }

  @Get()
  @Operation({ summary: 'List imported statements, newest first', roles: ['finance', 'auditor'], pageOf: Statement })
  listStatements(@Query() query: StatementsQuery): Promise<Page<StatementView>> {
    return this.search.statements(query);
  }

  @Get(':id')
  @Operation({ summary: 'Get an imported statement', roles: ['finance', 'auditor'], returns: Statement })
  getStatement(@Path() statementId: string): Promise<StatementView> {
    return this.search.statement(statementId);
  }

  private requireRoom(): void {
    if (this.imports.pendingCount >= MAX_WAITING_IMPORTS)
      throw tooManyImports(`${MAX_WAITING_IMPORTS} statements are already waiting to be imported by this instance.`);
  }

  private async inTurn(reply: FastifyReply, work: () => Promise<Imported>): Promise<StatementView> {
    this.requireRoom();
    const { statement, replayed } = await this.imports(work);
    return idempotently(reply, { result: statementView(statement), replayed });
  }
}
