import { Body, Controller, Get, Patch, Post, Put, Res } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import {
  AccessPolicies,
  type AccessPolicy,
  AccessRules,
  ChangeAccessPolicy,
  type Explanation as ExplanationView,
} from '#access/consent';
import type { Caller } from '#context/identity';
import { By } from '../http/access.js';
import { MAX_POLICY_BODY_BYTES } from '../http/bodies.js';
import { Operation } from '../http/operation.js';
import { tagged } from '../http/versions.js';
import { IfMatch } from '../policy/if-match.js';
import { AccessRulesChange, AccessRulesReplacement, ExplainRequest, Explanation } from './policy.dto.js';

@ApiTags('Permissions')
@Controller('v1')
export class AccessPolicyController {
  constructor(
    private readonly commands: CommandBus,
    private readonly policies: AccessPolicies,
  ) {}

  @Get('policy/access')
  @Operation({
    summary: 'Get the permission tree and the purposes',
    description: 'The ETag is their version.',
    roles: ['admin', 'auditor'],
    returns: AccessRules,
  })
  getAccessPolicy(@Res({ passthrough: true }) reply: FastifyReply): AccessPolicy {
    return tagged(reply, this.policies.current);
  }

  @Put('policy/access')
  @Operation({
    summary: 'Replace the whole tree, the purposes, or both',
    maxBodyBytes: MAX_POLICY_BODY_BYTES,
    roles: ['admin'],
    returns: AccessRules,
  })
  async setAccessPolicy(
    @Body() { reason, ...replace }: AccessRulesReplacement,
    @IfMatch() ifVersion: number[] | undefined,
    @By() caller: Caller,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<AccessPolicy> {
    return tagged(reply, await this.commands.execute(new ChangeAccessPolicy({ replace, ifVersion, reason }, caller)));
  }

  @Patch('policy/access')
  @Operation({
    summary: 'Add, replace or remove single nodes and purposes',
    description: 'Each one given replaces its namesake whole, and the others stay.',
    maxBodyBytes: MAX_POLICY_BODY_BYTES,
    roles: ['admin'],
    returns: AccessRules,
  })
  async changeAccessPolicy(
    @Body() { reason, remove, ...put }: AccessRulesChange,
    @IfMatch() ifVersion: number[] | undefined,
    @By() caller: Caller,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<AccessPolicy> {
    const command = new ChangeAccessPolicy({ put, remove, ifVersion, reason }, caller);
    return tagged(reply, await this.commands.execute(command));
  }

  @Post('access/explain')
  @Operation({
    summary: 'Show the path and the rule that decide an access',
    description: 'Nothing is recorded.',
    roles: ['admin', 'auditor', 'reviewer', 'orchestrator'],
    returns: Explanation,
  })
  explainAccess(@Body() query: ExplainRequest): ExplanationView {
    return this.policies.explain(query);
  }
}
