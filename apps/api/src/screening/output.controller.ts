import { Body, Controller, type OnModuleInit, Post } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ApiTags } from '@nestjs/swagger';
import { type Suggestion, TaskFields } from '#access/consent';
import type { Caller } from '#context/identity';
import {
  ACTIONS,
  DeclareGivenValues,
  FINDING_TYPES,
  LAYERS,
  LocalModel,
  type Screening,
  ScreenOutput,
  TOP_LEVEL,
} from '#access/screening';
import { anyList, freeText, integer, node, Optional, Required, slug } from '#core/validation';
import { By } from '../http/access.js';
import { MAX_BULK_BODY_BYTES, MAX_TEXT_CHARACTERS } from '../http/bodies.js';
import { Operation } from '../http/operation.js';
import { Always, Nullable, Sometimes } from '../http/replies.js';
import { Path } from '../http/validation.js';

class Draft {
  @Required(freeText(MAX_TEXT_CHARACTERS)) text!: string;
  @Required(slug, 'One of the screening policy: `user`, `cloud_model` or `third_party` by default.') audience!: string;
}

class DraftFinding {
  @Always(FINDING_TYPES) type!: string;
  @Always('integer', 'In UTF-16 code units of the text that was sent.') start!: number;
  @Always('integer', 'Exclusive.') end!: number;
  @Always('integer') level!: number;
  @Sometimes('string', 'The term list, or the field that the value came from.') source?: string;
  @Always(ACTIONS) action!: string;
}

class DraftVerdict {
  @Always('string') id!: string;
  @Always(ACTIONS) verdict!: string;
  @Nullable('string', 'What may be sent. Null when it is blocked.') text!: string | null;
  @Always({ list: DraftFinding }) findings!: DraftFinding[];
  @Always({ list: 'object' }, 'Why it is blocked, each with a `code` and a `message`.') reasons!: object[];
  @Always({ list: LAYERS }, 'Those that ran.') layers!: string[];
  @Sometimes('object', "The model's `name`, its `jobs`, and any `failure`.") model?: object;
  @Always('integer') policyVersion!: number;
}

class GivenValues {
  @Required(node, 'Where they came from, such as `documents.contract`. It is recorded with findings.') source!: string;
  @Optional(integer(1, TOP_LEVEL), '2 by default.') level?: number;
  @Required(anyList(1_000, 4), 'Texts, numbers, or objects of them.') values!: unknown[];
}

class TaskDescription {
  @Optional(freeText(2_000), "The user's last words by default.") description?: string;
}

class SuggestedFields {
  @Always({ list: 'string' }) fields!: string[];
  @Always({ list: LAYERS }, 'Empty when no model was asked.') layers!: string[];
}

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
