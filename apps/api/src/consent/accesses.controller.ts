import { Body, Controller, Get, Header, Post, Query } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ApiTags } from '@nestjs/swagger';
import { SealedReads } from '#oversight/unsealing';
import {
  Accesses,
  type AccessView,
  Consents,
  ReadAccessContext,
  ReadPolicyContext,
  type Resource,
  toAuditEvent,
  toBundle,
  toConsent,
} from '#access/consent';
import { mapPage, type Page } from '#core/database';
import { Users } from '#context/directory';
import { type Caller, Links, type UserCaller } from '#context/identity';
import { matching } from '#core/validation';
import { By } from '../http/access.js';
import { Operation } from '../http/operation.js';
import { PageQuery } from '../http/paging.js';
import { Path } from '../http/validation.js';
import {
  AccessContext,
  AccessesQuery,
  DataAccess,
  FhirBundle,
  Justification,
  OwnAccessesQuery,
  PolicyContext,
} from './accesses.dto.js';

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
    const checkUnsealed = this.sealedReads.checkFor(accessId, caller);
    return this.commands.execute(new ReadAccessContext({ accessId, reason, checkUnsealed }, caller));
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
    const checkUnsealed = this.sealedReads.checkFor(`access policy ${version}`, caller);
    return this.commands.execute(new ReadPolicyContext({ version: Number(version), reason, checkUnsealed }, caller));
  }
}
