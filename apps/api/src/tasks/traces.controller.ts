import { Body, Controller, Get, Post, Query, Res } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { type TraceEvent, Traces } from '#oversight/trail';
import { SealedReads } from '#oversight/unsealing';
import type { Page } from '#core/database';
import type { Caller } from '#context/identity';
import {
  ReadTraceStep,
  RecordTraceStep,
  STEP_KINDS,
  type StepKind,
  type StepRequest,
  type StepView,
} from '#context/tasks';
import { freeText, line, listOf, oneOf, Optional, Required } from '#core/validation';
import { By } from '../http/access.js';
import { MAX_RECORDED_BODY_BYTES } from '../http/bodies.js';
import { IdempotencyKey, idempotently } from '../http/idempotency.js';
import { Operation } from '../http/operation.js';
import { PageQuery } from '../http/paging.js';
import { Always, Sometimes } from '../http/replies.js';
import { Path } from '../http/validation.js';
import { RecordedEvent } from '../payments/payment.dto.js';

class NewTraceStep implements StepRequest {
  @Required(oneOf(STEP_KINDS)) kind!: StepKind;
  @Optional(freeText(60_000), 'The query, the context, the selection prompt or the output. Stored sealed.')
  text?: string;
  @Optional(freeText(8_000), "The model's stated reason. Stored sealed.") reason?: string;
  @Optional(
    listOf(line(200), 200),
    'In order, the ids of what was retrieved, entered the context, was selected or is cited.',
  )
  sources?: string[];
  @Optional(line(200)) model?: string;
}

class StepReading {
  @Required(line(500), 'Why you need to read it. It is recorded.') reason!: string;
}

class TraceStep implements Required<StepView> {
  @Always('string') id!: string;
  @Always('string') taskId!: string;
  @Always(STEP_KINDS) kind!: StepKind;
  @Always({ list: 'string' }) sources!: string[];
  @Sometimes('string') model!: string;
  @Sometimes('string', 'Only through the route that records the reading.') text!: string;
  @Sometimes('string', 'Only through the route that records the reading.') reason!: string;
}

class TracedEvent extends RecordedEvent implements TraceEvent {
  @Always('string') stream!: string;
}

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
    const warrant = this.sealedReads.warrant(stepId, caller);
    return this.commands.execute(new ReadTraceStep({ stepId, reason, warrant }, caller));
  }
}
