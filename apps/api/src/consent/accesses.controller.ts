import { Body, Controller, Get, Header, Post, Query } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ApiTags } from '@nestjs/swagger';
import { SealedReads } from '#oversight/unsealing';
import {
  ACCESS_OUTCOMES,
  Accesses,
  type AccessOutcome,
  type AccessView,
  CHANNELS,
  Consents,
  OPERATIONS,
  ReadAccessContext,
  ReadPolicyContext,
  type Resource,
  toAuditEvent,
  toBundle,
  toConsent,
} from '#access/consent';
import { mapPage, type Page } from '#core/database';
import { MODEL_LOCATIONS, Users } from '#context/directory';
import { type Caller, Links, type UserCaller } from '#context/identity';
import { id, matching, node, oneOf, Optional, reason, Required } from '#core/validation';
import { By } from '../http/access.js';
import { Operation } from '../http/operation.js';
import { PageQuery, TimedPageQuery } from '../http/paging.js';
import { Always, Nullable, Sometimes } from '../http/replies.js';
import { Path } from '../http/validation.js';

class OwnAccessesQuery extends TimedPageQuery {
  @Optional(node, 'A field, or a node above the fields.') field?: string;
  @Optional(id) agentId?: string;
  @Optional(oneOf(ACCESS_OUTCOMES)) outcome?: AccessOutcome;
}

class AccessesQuery extends OwnAccessesQuery {
  @Optional(id, 'The data subject.') userId?: string;
  @Optional(id, 'An opaque record id or, with `userId`, your own id of a filtered document.') record?: string;
}

class DataAccess {
  @Always('string') id!: string;
  @Always('string', 'Shared by the fields that were asked for together.') accessId!: string;
  @Always('time') at!: string;
  @Always(ACCESS_OUTCOMES) outcome!: string;
  @Nullable('string') userId!: string | null;
  @Always('string') agentId!: string;
  @Always('string') agentName!: string;
  @Always(MODEL_LOCATIONS) model!: string;
  @Sometimes('string') vendor!: string;
  @Always('string') purpose!: string;
  @Always('string') purposeTitle!: string;
  @Sometimes('string', "The agent's own words. Only for the user.") reason!: string;
  @Always('string') field!: string;
  @Always('string') fieldTitle!: string;
  @Always(OPERATIONS) operation!: string;
  @Always('object') form!: object;
  @Always({ list: 'string' }, 'Opaque ids.') records!: string[];
  @Sometimes('string') from!: string;
  @Sometimes('string') to!: string;
  @Sometimes('integer') level!: number;
  @Sometimes('string', 'Absent when the policy alone approved.') grantId!: string;
  @Sometimes('boolean') override!: boolean;
  @Sometimes('string', 'Why it was denied.') code!: string;
  @Sometimes('object', 'The rule that denied it.') rule!: object;
  @Always(CHANNELS) via!: string;
  @Always(['metadata', 'full'], 'With `full`, a sealed context was kept.') depth!: string;
  @Always('string') taskId!: string;
  @Always('string') traceId!: string;
}

class Justification {
  @Required(reason, 'Why you need to see it.') reason!: string;
}

class AccessContext {
  @Always('object', 'As it was sent.') request!: object;
  @Sometimes('string', "The user's last words in the task.") utterance!: string;
  @Always({ list: 'object' }, 'The agent, roles and mounts of the task and of each above it.') askers!: object[];
  @Always('integer') policyVersion!: number;
  @Always({ list: 'object' }) decisions!: object[];
}

class PolicyContext {
  @Sometimes('string', "The author's.") reason!: string;
  @Sometimes('object', 'The sections that a PUT sent.') replace!: object;
  @Sometimes('object', 'The nodes and purposes that a PATCH sent.') put!: object;
  @Sometimes('object') remove!: object;
}

class FhirBundle {
  @Always(['Bundle']) resourceType!: string;
  @Always(['searchset']) type!: string;
  @Always({ list: 'object' }, 'Follow `next` for the rest.') link!: object[];
  @Sometimes({ list: 'object' }) entry!: object[];
}

const FHIR_JSON = 'application/fhir+json';

@ApiTags('Consent')
@Controller('v1')
export class AccessesController {
  constructor(
    private readonly accesses: Accesses,
    private readonly consents: Consents,
    private readonly commands: CommandBus,
    private readonly users: Users,
    private readonly links: Links,
    private readonly sealedReads: SealedReads,
  ) {}

  @Get('me/accesses')
  @Operation({ summary: 'List who read what of mine and why, newest first', roles: ['user'], pageOf: DataAccess })
  listOwnAccesses(@Query() query: OwnAccessesQuery, @By() { principal }: UserCaller): Promise<Page<AccessView>> {
    return this.accesses.list({ ...query, userKey: principal.userKey }, true, principal.language);
  }

  @Get('me/fhir/Consent')
  @Header('Content-Type', `${FHIR_JSON}; charset=utf-8`)
  @Operation({
    summary: 'Export my grants as FHIR R4 Consent',
    roles: ['user'],
    returns: FhirBundle,
    jsonType: FHIR_JSON,
  })
  async exportConsents(@Query() query: PageQuery, @By() caller: UserCaller): Promise<Resource> {
    const page = mapPage(await this.consents.grants(query, caller), toConsent);
    return toBundle(page, `${this.links.base}/v1/me/fhir/Consent`, query.limit);
  }

  @Get('me/fhir/AuditEvent')
  @Header('Content-Type', `${FHIR_JSON}; charset=utf-8`)
  @Operation({
    summary: 'Export accesses to my data as FHIR R4 AuditEvent',
    roles: ['user'],
    returns: FhirBundle,
    jsonType: FHIR_JSON,
  })
  async exportAuditEvents(@Query() query: PageQuery, @By() caller: UserCaller): Promise<Resource> {
    const page = mapPage(await this.listOwnAccesses(query, caller), toAuditEvent);
    return toBundle(page, `${this.links.base}/v1/me/fhir/AuditEvent`, query.limit);
  }

  @Get('audit/accesses')
  @Operation({ summary: 'Search accesses and denials, newest first', roles: ['auditor'], pageOf: DataAccess })
  async searchAccesses(@Query() query: AccessesQuery): Promise<Page<AccessView>> {
    return this.accesses.list({ ...query, userKey: await this.users.keyOf(query.userId) }, false);
  }

  @Post('audit/accesses/:id/context')
  @Operation({
    summary: 'Open the sealed context of a denial or a sensitive access',
    description:
      'The id is an `accessId`. Needs an approved unsealing of its trace. That you opened it, and why, is recorded first.',
    roles: ['auditor'],
    returns: AccessContext,
  })
  openAccessContext(
    @Path() accessId: string,
    @Body() { reason }: Justification,
    @By() caller: Caller,
  ): Promise<object> {
    const warrant = this.sealedReads.warrant(accessId, caller);
    return this.commands.execute(new ReadAccessContext({ accessId, reason, warrant }, caller));
  }

  @Post('audit/access-policy/:version/context')
  @Operation({
    summary: 'Open the sealed context of a change to the permission tree',
    description: 'Needs an approved unsealing of its trace. That you opened it, and why, is recorded first.',
    roles: ['auditor'],
    returns: PolicyContext,
  })
  openPolicyContext(
    @Path('version', matching(/^\d{1,15}$/, 'a whole number')) version: string,
    @Body() { reason }: Justification,
    @By() caller: Caller,
  ): Promise<object> {
    const warrant = this.sealedReads.warrant(`access policy ${version}`, caller);
    return this.commands.execute(new ReadPolicyContext({ version: Number(version), reason, warrant }, caller));
  }
}
