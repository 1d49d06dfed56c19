import { Body, Controller, Delete, Get, Post } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ApiTags } from '@nestjs/swagger';
import {
  type Caller,
  CancelFactorReset,
  EnrolledFactors,
  RequestFactorReset,
  type Reset,
  type UserCaller,
  WithdrawFactorReset,
} from '#context/identity';
import { toIso } from '#core/time';
import { By } from '../http/access.js';
import { Operation } from '../http/operation.js';
import { Path } from '../http/validation.js';
import { FactorReset, WithFactor } from './factor.dto.js';

function viewOf(reset: Reset | undefined): FactorReset {
  return { effectiveAt: reset ? toIso(reset.effectiveAt) : null };
}

@ApiTags('Users')
@Controller('v1')
export class FactorResetsController {
  constructor(
    private readonly commands: CommandBus,
    private readonly factors: EnrolledFactors,
  ) {}

  @Post('users/:id/factor-reset')
  @Operation({
    summary: 'Reset the factors of a user who has lost them',
    description:
      'Their factors and sessions stop at once, a notice is raised, and they can enrol again after 24 hours.',
    roles: ['app'],
    stops: true,
    returns: FactorReset,
  })
  async requestFactorReset(@Path() userId: string, @By() caller: Caller): Promise<FactorReset> {
    return viewOf(await this.commands.execute(new RequestFactorReset({ userId }, caller)));
  }

  @Delete('users/:id/factor-reset')
  @Operation({ summary: 'Take back a reset that is cooling off', roles: ['app'] })
  withdrawFactorReset(@Path() userId: string, @By() caller: Caller): Promise<void> {
    return this.commands.execute(new WithdrawFactorReset({ userId }, caller));
  }

  @Get('me/factor-reset')
  @Operation({ summary: 'See whether my factors are being reset', roles: ['user'], returns: FactorReset })
  async getFactorReset(@By() caller: UserCaller): Promise<FactorReset> {
    return viewOf(await this.factors.pendingReset(caller));
  }

  @Post('me/factor-reset/cancel')
  @Operation({ summary: 'Cancel a reset, with one of the factors that it would end', roles: ['user'] })
  cancelFactorReset(@Body() { factor }: WithFactor, @By() caller: UserCaller): Promise<void> {
    return this.commands.execute(new CancelFactorReset({ proof: factor }, caller));
  }
}
