import { Body, Controller, Delete, Get, Post, Query } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ApiTags } from '@nestjs/swagger';
import {
  ApproveConsent,
  APPROVERS,
  Consents,
  DeclineConsent,
  GRANT_STATUSES,
  type GrantChoice,
  type GrantStatus,
  type GrantView,
  MAX_FIELDS_PER_ACCESS,
  MAX_STANDING_DAYS,
  OPERATIONS,
  ReadConsentReason,
  REQUEST_STATUSES,
  type RequestStatus,
  type RequestView,
  RevokeGrant,
} from '#access/consent';
import type { Page } from '#core/database';
import { MODEL_LOCATIONS } from '#context/directory';
import type { Caller } from '#context/identity';
import { date, instant, integer, listOf, node, oneOf, Optional, Required } from '#core/validation';
import { By } from '../http/access.js';
import { Operation } from '../http/operation.js';
import { PageQuery } from '../http/paging.js';
import { Always, Nullable, Sometimes } from '../http/replies.js';
import { Path } from '../http/validation.js';
import { WithFactor } from '../users/factor.dto.js';

class ConsentApproval extends WithFactor implements GrantChoice {
  @Required(listOf(node, MAX_FIELDS_PER_ACCESS, 1), 'Those of the request to allow. The rest are declined.')
  fields!: string[];
  @Optional(integer(1, 1_000_000), 'How many reads it allows.') uses?: number;
  @Optional(date, 'No data from before this date.') from?: string;
  @Optional(date, 'No data from after this date.') to?: string;
  @Optional(instant, `Lets it outlast the task, by up to ${MAX_STANDING_DAYS} days. A user needs a factor for this.`)
  until?: number;
}

class RequestsQuery extends PageQuery {
  @Optional(oneOf(REQUEST_STATUSES)) status?: RequestStatus;
}

class GrantsQuery extends PageQuery {
  @Optional(oneOf(GRANT_STATUSES)) status?: GrantStatus;
}

class ConsentItem {
  @Always('string') field!: string;
  @Always('string') title!: string;
  @Always('string', 'How much of the field, in words.') extent!: string;
  @Always(OPERATIONS) operation!: string;
  @Always('object', 'Its `kind` is raw, generalised, aggregate or answer.') form!: object;
  @Always('integer') level!: number;
  @Always('boolean', "It needs one of the user's factors.") strong!: boolean;
  @Always('boolean', 'It can be used only once.') once!: boolean;
  @Sometimes('integer', 'How long it lasts from the first use.') maxUseSeconds!: number;
}

class ConsentTerms {
  @Always('string') id!: string;
  @Always('string', 'What is consented to, and where the data goes. Show it as it is.') statement!: string;
  @Nullable('string', "Null in the organisation's own task.") userId!: string | null;
  @Always('string') taskId!: string;
  @Always('string') purpose!: string;
  @Always('string') purposeTitle!: string;
  @Always('string') agentId!: string;
  @Always('string') agentName!: string;
  @Always(MODEL_LOCATIONS) model!: string;
  @Sometimes('string') vendor!: string;
  @Always(APPROVERS) approver!: string;
  @Always({ list: 'string' }) fields!: string[];
  @Always({ list: ConsentItem }) items!: ConsentItem[];
  @Sometimes('string', 'The first date of the data.') from!: string;
  @Sometimes('string', 'The last date of the data.') to!: string;
  @Always('time') createdAt!: string;
  @Always('time') expiresAt!: string;
}

class ConsentRequest extends ConsentTerms {
  @Always(REQUEST_STATUSES) status!: string;
  @Sometimes('string', "The agent's own words, unchecked. Only for the approver.") reason!: string;
  @Always('string') approvalUrl!: string;
  @Sometimes('string') grantId!: string;
}

class Grant extends ConsentTerms {
  @Always('string', 'The same as `id`.') grantId!: string;
  @Always('string') requestId!: string;
  @Always(GRANT_STATUSES) status!: string;
  @Always('boolean', 'It outlasts its task.') standing!: boolean;
  @Sometimes('integer') uses!: number;
  @Sometimes('time') revokedAt!: string;
}

const WHOSE = "A user's are about their own data, and a reviewer's about the organisation's.";

@ApiTags('Consent')
@Controller('v1')
export class ConsentsController {
  constructor(
    private readonly commands: CommandBus,
    private readonly consents: Consents,
  ) {}

  @Get('consent-requests')
  @Operation({
    summary: 'List the requests that are mine to answer, newest first',
    description: WHOSE,
    roles: ['user', 'reviewer'],
    pageOf: ConsentRequest,
  })
  listConsentRequests(@Query() query: RequestsQuery, @By() caller: Caller): Promise<Page<RequestView>> {
    return this.consents.requests(query, caller);
  }

  @Get('consent-requests/:id')
  @Operation({
    summary: 'Get a request for consent',
    description: "That a reviewer saw the agent's reason is recorded.",
    roles: ['user', 'reviewer', 'orchestrator', 'app', 'agent'],
    returns: ConsentRequest,
  })
  getConsentRequest(@Path() requestId: string, @By() caller: Caller): Promise<RequestView> {
    return caller.principal.role === 'reviewer'
      ? this.commands.execute(new ReadConsentReason({ requestId }, caller))
      : this.consents.request(requestId, caller);
  }

  @Post('consent-requests/:id/approve')
  @Operation({
    summary: 'Approve a request, or part of it',
    description: WHOSE,
    roles: ['user', 'reviewer'],
    returns: Grant,
  })
  approveConsentRequest(
    @Path() requestId: string,
    @Body() { factor, ...choice }: ConsentApproval,
    @By() caller: Caller,
  ): Promise<GrantView> {
    return this.commands.execute(new ApproveConsent({ requestId, choice, proof: factor }, caller));
  }

  @Post('consent-requests/:id/decline')
  @Operation({ summary: 'Decline a request', roles: ['user', 'reviewer'], stops: true, returns: ConsentRequest })
  declineConsentRequest(@Path() requestId: string, @By() caller: Caller): Promise<RequestView> {
    return this.commands.execute(new DeclineConsent({ requestId }, caller));
  }

  @Get('grants')
  @Operation({
    summary: 'List my grants, newest first',
    description: WHOSE,
    roles: ['user', 'reviewer'],
    pageOf: Grant,
  })
  listGrants(@Query() query: GrantsQuery, @By() caller: Caller): Promise<Page<GrantView>> {
    return this.consents.grants(query, caller);
  }

  @Delete('grants/:id')
  @Operation({
    summary: 'Revoke a grant',
    description: 'It stops the very next read, on every instance.',
    roles: ['user', 'reviewer'],
    stops: true,
  })
  revokeGrant(@Path() grantId: string, @By() caller: Caller): Promise<void> {
    return this.commands.execute(new RevokeGrant({ grantId }, caller));
  }
}
