import { Body, Controller, Delete, Get, Post, Query } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ApiTags } from '@nestjs/swagger';
import {
  ApproveConsent,
  Consents,
  DeclineConsent,
  type GrantView,
  ReadConsentReason,
  type RequestView,
  RevokeGrant,
} from '#access/consent';
import type { Page } from '#core/database';
import type { Caller } from '#context/identity';
import { By } from '../http/access.js';
import { Operation } from '../http/operation.js';
import { Path } from '../http/validation.js';
import { ConsentApproval, ConsentRequest, Grant, GrantsQuery, RequestsQuery } from './consents.dto.js';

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
