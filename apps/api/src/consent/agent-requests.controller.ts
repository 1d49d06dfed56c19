import { Body, Controller, Get, Post } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ApiTags } from '@nestjs/swagger';
import { type ConsentRequestResult, type ReachableField, RequestConsent, TaskFields } from '#access/consent';
import type { Page } from '#core/database';
import type { AgentCaller } from '#context/identity';
import { By } from '../http/access.js';
import { Operation } from '../http/operation.js';
import { ConsentStanding, NewConsentRequest, TaskField } from './agent-requests.dto.js';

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
