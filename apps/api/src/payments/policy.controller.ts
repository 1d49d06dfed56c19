import { Body, Controller, Get, Put, Res } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import type { Caller } from '#context/identity';
import { PAYMENT_POLICY, type PaymentPolicy, PaymentRules } from '#spending/payments';
import { Policies, PublishPolicy } from '#context/policy';
import { By } from '../http/access.js';
import { MAX_POLICY_BODY_BYTES } from '../http/bodies.js';
import { Operation } from '../http/operation.js';
import { tagged } from '../http/versions.js';
import { IfMatch } from '../policy/if-match.js';

@ApiTags('Administration')
@Controller('v1/policy/payments')
export class PaymentPolicyController {
  constructor(
    private readonly commands: CommandBus,
    private readonly policies: Policies,
  ) {}

  @Get()
  @Operation({
    summary: 'Get the payment rules in force',
    description: 'The ETag is their version.',
    roles: ['admin'],
    returns: PaymentRules,
  })
  getPaymentPolicy(@Res({ passthrough: true }) reply: FastifyReply): PaymentPolicy {
    return tagged(reply, this.policies.current(PAYMENT_POLICY));
  }

  @Put()
  @Operation({
    summary: 'Change the payment rules',
    description: 'Each section given replaces its namesake, and the others stay.',
    maxBodyBytes: MAX_POLICY_BODY_BYTES,
    roles: ['admin'],
    returns: PaymentRules,
  })
  async setPaymentPolicy(
    @Body() sections: PaymentRules,
    @IfMatch('The ETag that you read. If the rules have changed since, the reply is 412.')
    ifVersion: number[] | undefined,
    @By() caller: Caller,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<PaymentPolicy> {
    const command = new PublishPolicy({ kind: PAYMENT_POLICY, sections, ifVersion }, caller);
    return tagged(reply, await this.commands.execute(command));
  }
}
