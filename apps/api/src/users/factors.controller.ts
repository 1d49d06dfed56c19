import { Body, Controller, Get, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { Page } from '#database';
import {
  type Factor,
  FACTOR_TYPES,
  Factors,
  type FactorType,
  type NewFactor,
  type TotpSetup,
  type UserCaller,
} from '#identity';
import { By } from '../http/access.js';
import { line } from '../http/kinds.js';
import { Operation } from '../http/operation.js';
import { Always } from '../http/replies.js';
import { invalid, Optional, Path } from '../http/validation.js';
import { FactorProof, missingAnswer, proof, WithFactor } from './factor.dto.js';

class FactorEnrolment extends FactorProof implements NewFactor {
  @Optional(line(500), 'With the type `totp`: the `setup` that you were given.') setup?: string;
  @Optional(proof, 'An enrolled factor. Only a first enrolment, from a fresh session, does without.')
  factor?: FactorProof;
}

class EnrolledFactor {
  @Always('string') id!: string;
  @Always(FACTOR_TYPES) type!: FactorType;
}

class AuthenticatorSetup implements TotpSetup {
  @Always('string', 'In base32.') secret!: string;
  @Always('string', 'For a QR code.') uri!: string;
  @Always('string', 'Hand it back with a first code, within 15 minutes.') setup!: string;
}

function viewOf({ factorId, type }: Factor): EnrolledFactor {
  return { id: factorId, type };
}

@ApiTags('Users')
@Controller('v1/me/factors')
export class FactorsController {
  constructor(private readonly factors: Factors) {}

  @Get()
  @Operation({ summary: 'List my factors', roles: ['user'], pageOf: EnrolledFactor })
  async listFactors(@By() caller: UserCaller): Promise<Page<EnrolledFactor>> {
    return { items: (await this.factors.list(caller)).map(viewOf), nextCursor: null };
  }

  @Post('totp-setup')
  @Operation({ summary: 'Get a secret for an authenticator app', roles: ['user'], returns: AuthenticatorSetup })
  beginTotp(@By() caller: UserCaller): Promise<TotpSetup> {
    return this.factors.beginTotp(caller);
  }

  @Post()
  @Operation({
    summary: 'Enrol a factor, replacing any of its type',
    roles: ['user'],
    creates: true,
    returns: EnrolledFactor,
  })
  async enrolFactor(@Body() { factor, ...wanted }: FactorEnrolment, @By() caller: UserCaller): Promise<EnrolledFactor> {
    const missing = missingAnswer(wanted);
    if (missing !== undefined) throw invalid(missing);
    return viewOf(await this.factors.enrol(wanted, factor, caller));
  }

  @Post(':id/remove')
  @Operation({ summary: 'Remove a factor, with a factor', roles: ['user'] })
  removeFactor(@Path() id: string, @Body() { factor }: WithFactor, @By() caller: UserCaller): Promise<void> {
    return this.factors.remove(id, factor, caller);
  }
}
