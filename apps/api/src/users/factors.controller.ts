import { Body, Controller, Get, Post } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ApiTags } from '@nestjs/swagger';
import {
  EnrolFactor,
  EnrolledFactors,
  type Factor,
  type Passkey,
  RemoveFactor,
  type TotpSetup,
  TotpSetups,
  type UserCaller,
} from '#context/identity';
import type { Page } from '#core/database';
import { toIso } from '#core/time';
import { invalid } from '#core/validation';
import { By } from '../http/access.js';
import { Operation } from '../http/operation.js';
import { Path } from '../http/validation.js';
import { AuthenticatorSetup, EnrolledFactor, FactorEnrolment, missingAnswer, WithFactor } from './factor.dto.js';

function viewOf({ factorId: id, type, enrolledAt, usedAt }: Factor & Partial<Passkey>): EnrolledFactor {
  if (enrolledAt === undefined || usedAt === undefined) return { id, type };
  return { id, type, enrolledAt: toIso(enrolledAt), usedAt: toIso(usedAt) };
}

@ApiTags('Users')
@Controller('v1/me/factors')
export class FactorsController {
  constructor(
    private readonly commands: CommandBus,
    private readonly factors: EnrolledFactors,
    private readonly totpSetups: TotpSetups,
  ) {}

  @Get()
  @Operation({ summary: 'List my factors', roles: ['user'], pageOf: EnrolledFactor })
  async listFactors(@By() caller: UserCaller): Promise<Page<EnrolledFactor>> {
    return { items: (await this.factors.list(caller)).map(viewOf), nextCursor: null };
  }

  @Post('totp-setup')
  @Operation({ summary: 'Get a secret for an authenticator app', roles: ['user'], returns: AuthenticatorSetup })
  beginTotp(@By() caller: UserCaller): Promise<TotpSetup> {
    return this.totpSetups.begin(caller);
  }

  @Post()
  @Operation({
    summary: 'Enrol a factor',
    description: 'A PIN or an authenticator replaces the one before it. A user may have ten passkeys.',
    roles: ['user'],
    creates: true,
    returns: EnrolledFactor,
  })
  async enrolFactor(@Body() { factor, ...wanted }: FactorEnrolment, @By() caller: UserCaller): Promise<EnrolledFactor> {
    const missing = missingAnswer(wanted);
    if (missing !== undefined) throw invalid(missing);
    return viewOf(await this.commands.execute(new EnrolFactor({ wanted, proof: factor }, caller)));
  }

  @Post(':id/remove')
  @Operation({ summary: 'Remove a factor, with a factor', roles: ['user'] })
  removeFactor(@Path() id: string, @Body() { factor }: WithFactor, @By() caller: UserCaller): Promise<void> {
    return this.commands.execute(new RemoveFactor({ factorId: id, proof: factor }, caller));
  }
}
