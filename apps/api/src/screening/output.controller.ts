import { Body, Controller, type OnModuleInit, Post } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ApiTags } from '@nestjs/swagger';
import { type Suggestion, TaskFields } from '#access/consent';
import type { Caller } from '#context/identity';
import { DeclareGivenValues, LocalModel, type Screening, ScreenOutput } from '#access/screening';
import { By } from '../http/access.js';
import { MAX_BULK_BODY_BYTES } from '../http/bodies.js';
import { Operation } from '../http/operation.js';
import { Path } from '../http/validation.js';
import { Draft, DraftVerdict, GivenValues, SuggestedFields, TaskDescription } from './output.dto.js';

@ApiTags('Screening')
@Controller('v1/tasks/:id')
export class OutputController implements OnModuleInit {
  constructor(
    private readonly commands: CommandBus,
    private readonly fields: TaskFields,
    private readonly model: LocalModel,
  ) {}

  /** Only a process that serves these routes loads the model, and a broken one stops it from starting. */
  onModuleInit(): Promise<void> {
    return this.model.start();
  }

  @Post('screenings')
  @Operation({
    summary: 'Screen a draft, or text for a cloud model',
    description: "The verdict joins the task's trace. The text is not stored.",
    maxBodyBytes: MAX_BULK_BODY_BYTES,
    roles: ['orchestrator'],
    creates: true,
    returns: DraftVerdict,
  })
  screenOutput(@Path() taskId: string, @Body() { text, audience }: Draft, @By() caller: Caller): Promise<Screening> {
    return this.commands.execute(new ScreenOutput({ taskId, text, audience }, caller));
  }

  @Post('given-values')
  @Operation({
    summary: 'Name restricted values that the task got other than by a read',
    description: 'Only keyed fingerprints are kept, until the task ends.',
    maxBodyBytes: MAX_BULK_BODY_BYTES,
    roles: ['orchestrator'],
  })
  declareGivenValues(
    @Path() taskId: string,
    @Body() { source, level = 2, values }: GivenValues,
    @By() caller: Caller,
  ): Promise<void> {
    const given = { source, level, values: values.map((value) => ({ value })) };
    return this.commands.execute(new DeclareGivenValues({ taskId, given }, caller));
  }

  @Post('field-suggestions')
  @Operation({
    summary: 'Ask the local model which fields the task will need',
    description: 'Read them in one call, and the user is asked once. Nothing is granted.',
    roles: ['orchestrator', 'agent'],
    returns: SuggestedFields,
  })
  suggestFields(
    @Path() taskId: string,
    @Body() { description }: TaskDescription,
    @By() caller: Caller,
  ): Promise<Suggestion> {
    return this.fields.suggest(taskId, description, caller);
  }
}
