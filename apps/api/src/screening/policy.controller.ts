import { Body, Controller, Get, Put, Res } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import type { Caller } from '#context/identity';
import { Policies, PublishPolicy } from '#context/policy';
import { SCREENING_POLICY, type ScreeningPolicy, ScreeningRules } from '#access/screening';
import { invalid } from '#core/validation';
import { By } from '../http/access.js';
import { MAX_POLICY_BODY_BYTES } from '../http/bodies.js';
import { Operation } from '../http/operation.js';
import { tagged } from '../http/versions.js';
import { IfMatch } from '../policy/if-match.js';

@ApiTags('Administration')
@Controller('v1/policy/screening')
export class ScreeningPolicyController {
  constructor(
    private readonly commands: CommandBus,
    private readonly policies: Policies,
  ) {}

  @Get()
  @Operation({
    summary: 'Get the screening rules in force',
    description: 'The ETag is their version.',
    roles: ['admin'],
    returns: ScreeningRules,
  })
  getScreeningPolicy(@Res({ passthrough: true }) reply: FastifyReply): ScreeningPolicy {
    return tagged(reply, this.policies.current(SCREENING_POLICY));
  }

  @Put()
  @Operation({
    summary: 'Change the screening rules or the term lists',
    description: 'Each section given replaces its namesake, and the others stay.',
    maxBodyBytes: MAX_POLICY_BODY_BYTES,
    roles: ['admin'],
    returns: ScreeningRules,
  })
  async setScreeningPolicy(
    @Body() sections: ScreeningRules,
    @IfMatch() ifVersion: number[] | undefined,
    @By() caller: Caller,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<ScreeningPolicy> {
    const { thresholds } = sections;
    if (thresholds && thresholds.lowPercent > thresholds.highPercent)
      throw invalid('thresholds.lowPercent must not be above highPercent');
    const command = new PublishPolicy({ kind: SCREENING_POLICY, sections, ifVersion }, caller);
    return tagged(reply, await this.commands.execute(command));
  }
}
