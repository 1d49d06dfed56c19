import { Body, Controller, Get, Post } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ApiTags } from '@nestjs/swagger';
import {
  type ConsentRequestResult,
  type ConsentToRequest,
  LESSER_FORMS,
  MAX_FIELDS_PER_ACCESS,
  type Operation as DataOperation,
  OPERATIONS,
  type ReachableField,
  READ_STATUSES,
  RequestConsent,
  TaskFields,
} from '#access/consent';
import type { Page } from '#core/database';
import type { AgentCaller } from '#context/identity';
import { integer, listOf, node, oneOf, Optional, reason, Required } from '#core/validation';
import { By } from '../http/access.js';
import { Operation } from '../http/operation.js';
import { Always, Sometimes } from '../http/replies.js';
import { MAX_DAYS, MayWait, WithheldField } from './data.controller.js';

class NewConsentRequest implements ConsentToRequest {
  @Required(listOf(node, MAX_FIELDS_PER_ACCESS, 1), 'A node stands for the fields under it.') fields!: string[];
  @Optional(oneOf(OPERATIONS), '`read` by default.') operation?: DataOperation;
  @Required(reason, 'Why, for the person who is asked. Stored sealed.') reason!: string;
  @Optional(integer(1, MAX_DAYS), "That many of the user's days, ending today. All dates by default.") days?: number;
}

class ConsentStanding extends MayWait {
  @Always(READ_STATUSES, '`needs_consent` while any field waits for an answer.') status!: string;
  @Always({ list: 'string' }, 'The fields that may be used already.') allowed!: string[];
  @Always({ list: WithheldField }) withheld!: WithheldField[];
}

class TaskField implements ReachableField {
  @Always('string') field!: string;
  @Sometimes('string') title?: string;
  @Always('boolean', 'To read the raw values of all dates.') needsConsent!: boolean;
  @Always({ list: LESSER_FORMS }, 'The options of a read that it offers.') lesserForms!: ReachableField['lesserForms'];
}

@ApiTags('Data')
@Controller('v1')
export class AgentRequestsController {
  constructor(
    private readonly commands: CommandBus,
    private readonly fields: TaskFields,
  ) {}

  @Get('task/fields')
  @Operation({ summary: 'List the fields that my task may read, or ask to', roles: ['agent'], pageOf: TaskField })
  async listTaskFields(@By() caller: AgentCaller): Promise<Page<ReachableField>> {
    return { items: await this.fields.reachable(caller), nextCursor: null };
  }

  @Post('consent-requests')
  @Operation({
    summary: 'Ask for consent, without using it',
    description: 'Nothing is released and no grant is used. Asking again raises no second request.',
    roles: ['agent'],
    returns: ConsentStanding,
  })
  requestConsent(@Body() request: NewConsentRequest, @By() caller: AgentCaller): Promise<ConsentRequestResult> {
    return this.commands.execute(new RequestConsent(request, caller));
  }
}
