import { Body, Controller, Get, Post, Query, Res } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { type TraceEvent, Traces } from '#oversight/trail';
import { SealedReads } from '#oversight/unsealing';
import type { Page } from '#core/database';
import type { Caller } from '#context/identity';
import { ReadTraceStep, RecordTraceStep, type StepView } from '#context/tasks';
import { By } from '../http/access.js';
import { MAX_RECORDED_BODY_BYTES } from '../http/bodies.js';
import { IdempotencyKey, idempotently } from '../http/idempotency.js';
import { Operation } from '../http/operation.js';
import { PageQuery } from '../http/paging.js';
import { Path } from '../http/validation.js';
import { NewTraceStep, StepReading, TracedEvent, TraceStep } from './trace.dto.js';

@ApiTags('Traces')
@Controller('v1')
export class TracesController {
  constructor(
    private readonly commands: CommandBus,
    private readonly traces: Traces,
    private readonly sealedReads: SealedReads,
  ) {}

  @Post('tasks/:id/steps')
  @Operation({
    summary: "Record a step in a task's trace",
    maxBodyBytes: MAX_RECORDED_BODY_BYTES,
    roles: ['orchestrator'],
    idempotencyKey: 'optional',
    returns: TraceStep,
  })
  async recordTraceStep(
    @Path() taskId: string,
    @Body() step: NewTraceStep,
    @IdempotencyKey('optional') key: string | undefined,
    @By() caller: Caller,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<StepView> {
    return idempotently(
      reply,
      await this.commands.execute(new RecordTraceStep({ taskId, request: step, key }, caller)),
    );
  }

  @Get('traces/:id')
  @Operation({
    summary: 'List all that happened in a trace, oldest first',
    description: '`limit` counts commits, and is 1,000 by default.',
    roles: ['auditor'],
    pageOf: TracedEvent,
  })
  listTraceEvents(@Path() id: string, @Query() query: PageQuery): Promise<Page<TraceEvent>> {
    return this.traces.events(id, query);
  }

  @Post('trace-steps/:id/read')
  @Operation({
    summary: 'Get a step with its sealed text, and be recorded as having read it',
    description: 'Needs an approved unsealing of its trace.',
    roles: ['auditor'],
    returns: TraceStep,
  })
  readTraceStep(@Path() stepId: string, @Body() { reason }: StepReading, @By() caller: Caller): Promise<StepView> {
    const checkUnsealed = this.sealedReads.checkFor(stepId, caller);
    return this.commands.execute(new ReadTraceStep({ stepId, reason, checkUnsealed }, caller));
  }
}
