import { Body, Controller, Post } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import {
  CheckAccess,
  type CheckResult,
  type CheckResults,
  FilterDocuments,
  type FilterResult,
  type PendingConsent,
  ReadData,
} from '#access/consent';
import type { AgentCaller, Caller } from '#context/identity';
import { By } from '../http/access.js';
import { MAX_RECORDED_BODY_BYTES } from '../http/bodies.js';
import { Operation } from '../http/operation.js';
import { OwnReply } from '../http/own-reply.js';
import {
  BatchOfChecks,
  CheckOutcome,
  CheckOutcomes,
  FilteredDocuments,
  RetrievedDocuments,
  SingleCheck,
} from './checks.dto.js';
import { DataRead, DataReadResult } from './reads.dto.js';

const SERVICES = ['agent', 'orchestrator', 'app'] as const;
const RECORDED = 'A yes is recorded as an access, and uses the grant as a read would.';

@ApiTags('Data')
@Controller('v1')
export class DataController {
  constructor(private readonly commands: CommandBus) {}

  @Post('data/reads')
  @Operation({
    summary: "Read the task's user's data",
    description: 'After `needs_consent`, send the same request again once it has been approved.',
    roles: ['agent'],
    returns: DataReadResult,
  })
  async readData(@Body() request: DataRead, @By() caller: AgentCaller, @OwnReply() reply: FastifyReply): Promise<void> {
    void reply.send(await this.commands.execute(new ReadData(request, caller)));
  }

  @Post('access/check')
  @Operation({
    summary: 'Ask whether a task may use a node',
    description: RECORDED,
    roles: SERVICES,
    returns: CheckOutcome,
  })
  async checkAccess(
    @Body() { taskId, reason, ...check }: SingleCheck,
    @By() caller: Caller,
  ): Promise<Partial<CheckResult> & PendingConsent> {
    const command = new CheckAccess({ taskId, reason, checks: [check] }, caller);
    const { results, ...pending } = await this.commands.execute(command);
    return { ...results[0], ...pending };
  }

  @Post('access/checks')
  @Operation({
    summary: 'Ask about several nodes at once',
    description: RECORDED,
    roles: SERVICES,
    returns: CheckOutcomes,
  })
  checkAccesses(@Body() request: BatchOfChecks, @By() caller: Caller): Promise<CheckResults> {
    return this.commands.execute(new CheckAccess(request, caller));
  }

  @Post('access/filter')
  @Operation({
    summary: 'Keep only the retrieved documents that a task may see',
    description: RECORDED,
    maxBodyBytes: MAX_RECORDED_BODY_BYTES,
    roles: SERVICES,
    returns: FilteredDocuments,
  })
  filterDocuments(@Body() request: RetrievedDocuments, @By() caller: Caller): Promise<FilterResult> {
    return this.commands.execute(new FilterDocuments(request, caller));
  }
}
