import { Body, Controller, Delete, Get, Post, Put, Query, Res } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ApiParam, ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import {
  type BacktestPlan,
  BacktestRunner,
  type DraftReview,
  parseDraft,
  type PolicyStatus,
  PolicyVersions,
  RollBackPolicy,
  scoped,
  StagePolicy,
  TakePolicyStep,
  TRIED_KINDS,
  type TriedKind,
  type VersionDetail,
  type VersionView,
} from '#oversight/backtest';
import type { Page } from '#core/database';
import { Users } from '#context/directory';
import type { Caller } from '#context/identity';
import { Refusal } from '#core/refusal';
import { invalid, matching, oneOf } from '#core/validation';
import { By } from '../http/access.js';
import { MAX_POLICY_BODY_BYTES } from '../http/bodies.js';
import { Operation } from '../http/operation.js';
import { PageQuery } from '../http/paging.js';
import { Path } from '../http/validation.js';
import {
  Backtest,
  BacktestQuery,
  BacktestRequest,
  PolicyDraft,
  PolicyOverview,
  PolicyReview,
  PolicyStaging,
  PolicyVersionDetail,
  PolicyVersionSummary,
  VersionChoice,
} from './changes.dto.js';
import { IfMatch } from './if-match.js';

const Kind = (): ParameterDecorator => Path('kind', oneOf(TRIED_KINDS));
const IN_FORCE = 'The version in force, as you last read it.';
const READERS = ['admin', 'auditor'] as const;

@ApiTags('Policy changes')
@ApiParam({ name: 'kind', enum: TRIED_KINDS })
@Controller('v1/policy/:kind')
export class PolicyChangesController {
  constructor(
    private readonly policies: PolicyVersions,
    private readonly backtests: BacktestRunner,
    private readonly users: Users,
    private readonly commands: CommandBus,
  ) {}

  @Get('status')
  @Operation({ summary: 'Get the version in force and the candidate', roles: READERS, returns: PolicyOverview })
  getPolicyStatus(@Kind() kind: TriedKind): Promise<PolicyStatus> {
    return this.policies.status(kind);
  }

  @Get('versions')
  @Operation({ summary: "List a policy's versions, newest first", roles: READERS, pageOf: PolicyVersionSummary })
  listPolicyVersions(@Kind() kind: TriedKind, @Query() query: PageQuery): Promise<Page<VersionView>> {
    return this.policies.versions(kind, query);
  }

  @Get('versions/:version')
  @Operation({ summary: 'Get a version, and what it changed', roles: READERS, returns: PolicyVersionDetail })
  getPolicyVersion(
    @Kind() kind: TriedKind,
    @Path('version', matching(/^\d{1,15}$/, 'a whole number')) version: string,
  ): Promise<VersionDetail> {
    return this.policies.version(kind, Number(version));
  }

  @Post('diff')
  @Operation({
    summary: 'Validate a draft, and compare it with the version in force',
    description: 'Nothing is recorded. A draft with faults is a reply with `valid: false`.',
    maxBodyBytes: MAX_POLICY_BODY_BYTES,
    roles: READERS,
    returns: PolicyReview,
  })
  async diffPolicy(@Kind() kind: TriedKind, @Body() { document }: PolicyDraft): Promise<DraftReview> {
    try {
      return await this.policies.review(kind, parseDraft(kind, document));
    } catch (error) {
      if (!(error instanceof Refusal) || error.kind !== 'invalid') throw error;
      const baseVersion = (await this.policies.status(kind)).inForce.version;
      return { baseVersion, valid: false, errors: error.details.errors as string[], warnings: [], changes: [] };
    }
  }

  @Post('backtest')
  @Operation({
    summary: 'List the past decisions that a draft would change',
    description: 'Nothing is recorded. It reads the whole log, on a thread of its own, and ends if you hang up.',
    maxBodyBytes: MAX_POLICY_BODY_BYTES,
    roles: READERS,
    returns: Backtest,
  })
  async backtestPolicy(
    @Kind() kind: TriedKind,
    @Body() { document, version, ...scope }: BacktestRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<Backtest> {
    if (document && version === undefined)
      return this.run(await this.policies.planOfDraft(kind, parseDraft(kind, document)), scope, reply);
    if (!document && version !== undefined)
      return this.run(await this.policies.planOfVersion(kind, version), scope, reply);
    throw invalid('Give either document or version');
  }

  @Put('candidate')
  @Operation({
    summary: 'Put a draft on trial: in shadow, or for chosen agents or a share of users',
    description: 'It replaces any other candidate. Publishing another version withdraws it.',
    maxBodyBytes: MAX_POLICY_BODY_BYTES,
    roles: ['admin'],
    returns: PolicyOverview,
  })
  stagePolicy(
    @Kind() kind: TriedKind,
    @Body() { document, rollout }: PolicyStaging,
    @IfMatch(IN_FORCE) ifVersion: number[] | undefined,
    @By() caller: Caller,
  ): Promise<PolicyStatus> {
    const sections = document && parseDraft(kind, document);
    return this.commands.execute(new StagePolicy({ kind, sections, rollout, ifVersion }, caller));
  }

  @Get('candidate/shadow')
  @Operation({
    summary: 'List the decisions that the candidate would have changed since it was staged',
    roles: READERS,
    returns: Backtest,
  })
  async getPolicyShadow(
    @Kind() kind: TriedKind,
    @Query() scope: BacktestQuery,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<Backtest> {
    return this.run(await this.policies.planOfShadow(kind), scope, reply);
  }

  @Delete('candidate')
  @Operation({ summary: 'Withdraw the candidate', roles: ['admin'], returns: PolicyOverview })
  withdrawPolicy(@Kind() kind: TriedKind, @By() caller: Caller): Promise<PolicyStatus> {
    return this.commands.execute(new TakePolicyStep({ kind, action: 'withdraw' }, caller));
  }

  @Post('promote')
  @Operation({
    summary: 'Put the candidate in force for everyone',
    description: "`version` is the candidate's, so that you promote what you tried.",
    roles: ['admin'],
    returns: PolicyOverview,
  })
  promotePolicy(
    @Kind() kind: TriedKind,
    @Body() { version }: VersionChoice,
    @By() caller: Caller,
  ): Promise<PolicyStatus> {
    return this.commands.execute(new TakePolicyStep({ kind, action: 'promote', version }, caller));
  }

  @Post('rollback')
  @Operation({
    summary: "Put everyone back under an earlier version's rules",
    description: 'They become a new version, and any candidate is withdrawn.',
    roles: ['admin'],
    returns: PolicyOverview,
  })
  rollBackPolicy(
    @Kind() kind: TriedKind,
    @Body() { version }: VersionChoice,
    @IfMatch(IN_FORCE) ifVersion: number[] | undefined,
    @By() caller: Caller,
  ): Promise<PolicyStatus> {
    return this.commands.execute(new RollBackPolicy({ kind, version, ifVersion }, caller));
  }

  private async run(plan: BacktestPlan, { userId, ...scope }: BacktestQuery, reply: FastifyReply): Promise<Backtest> {
    const disconnected = new AbortController();
    if (reply.raw.destroyed) disconnected.abort();
    reply.raw.once('close', () => disconnected.abort());
    const stream = userId === undefined ? undefined : (await this.users.byId(userId)).stream;
    const report = await this.backtests.run(scoped(plan, { ...scope, stream }), disconnected.signal);
    return { ...report, users: await this.users.named(report.users) };
  }
}
