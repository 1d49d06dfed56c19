import { Body, Controller, Delete, Get, Post, Put } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ApiTags } from '@nestjs/swagger';
import type { Page } from '#core/database';
import { Users } from '#context/directory';
import type { AgentCaller, Caller, UserCaller } from '#context/identity';
import {
  AgentPaymentQueries,
  type Allowance,
  ChooseMerchant,
  type OwnMerchant,
  PaymentQueries,
  SetFreeze,
  SetOwnLimits,
  SetPaymentMethod,
} from '#spending/payments';
import { currency } from '#core/validation';
import { By } from '../http/access.js';
import { Operation } from '../http/operation.js';
import { Path } from '../http/validation.js';
import { WithFactor } from '../users/factor.dto.js';
import { ListedMerchant, MerchantChange, OwnLimitsChange, PaymentMethod, UserLimits } from './controls.dto.js';

@ApiTags('Limits and controls')
@Controller('v1')
export class ControlsController {
  constructor(
    private readonly commands: CommandBus,
    private readonly queries: PaymentQueries,
    private readonly agentQueries: AgentPaymentQueries,
    private readonly users: Users,
  ) {}

  @Get('users/:id/limits')
  @Operation({
    summary: "Get a user's limits and what is left of them",
    roles: ['orchestrator', 'app'],
    returns: UserLimits,
  })
  async getLimits(@Path() userId: string): Promise<Allowance> {
    return this.queries.allowance(await this.users.byId(userId));
  }

  @Get('task/limits')
  @Operation({ summary: "Get the limits of my task's user, and what is left", roles: ['agent'], returns: UserLimits })
  getTaskLimits(@By() caller: AgentCaller): Promise<Allowance> {
    return this.agentQueries.allowance(caller);
  }

  @Get('me/limits')
  @Operation({ summary: 'Get my limits and what is left of them', roles: ['user'], returns: UserLimits })
  async getOwnLimits(@By() { principal }: UserCaller): Promise<Allowance> {
    return this.queries.allowance(await this.users.byKey(principal.userKey));
  }

  @Put('me/limits/:currency')
  @Operation({ summary: 'Set my own, lower limits', roles: ['user'], returns: UserLimits })
  async setOwnLimits(
    @Path('currency', currency) code: string,
    @Body() { limits, factor }: OwnLimitsChange,
    @By() caller: UserCaller,
  ): Promise<Allowance> {
    await this.commands.execute(new SetOwnLimits({ currency: code, limits, proof: factor }, caller));
    return this.getOwnLimits(caller);
  }

  @Post('me/freeze')
  @Operation({ summary: 'Stop everything that agents do for me', roles: ['user'], stops: true })
  freeze(@By() caller: UserCaller): Promise<void> {
    return this.commands.execute(new SetFreeze({ frozen: true }, caller));
  }

  @Post('me/unfreeze')
  @Operation({ summary: 'Lift my freeze, with a factor', roles: ['user'] })
  unfreeze(@Body() { factor }: WithFactor, @By() caller: UserCaller): Promise<void> {
    return this.commands.execute(new SetFreeze({ frozen: false, proof: factor }, caller));
  }

  @Get('me/merchants')
  @Operation({ summary: 'List the merchants that I have added or blocked', roles: ['user'], pageOf: ListedMerchant })
  async listOwnMerchants(@By() { principal }: UserCaller): Promise<Page<OwnMerchant>> {
    return { items: await this.queries.merchants(await this.users.byKey(principal.userKey)), nextCursor: null };
  }

  @Put('me/merchants/:id')
  @Operation({ summary: 'Add or block a merchant for myself', roles: ['user'] })
  chooseMerchant(
    @Path() merchantId: string,
    @Body() { choice, factor }: MerchantChange,
    @By() caller: UserCaller,
  ): Promise<void> {
    return this.commands.execute(new ChooseMerchant({ merchantId, choice, proof: factor }, caller));
  }

  @Put('users/:id/payment-method')
  @Operation({ summary: "Attach the user's way of paying", roles: ['app'] })
  attachPaymentMethod(@Path() userId: string, @Body() body: PaymentMethod, @By() caller: Caller): Promise<void> {
    return this.commands.execute(new SetPaymentMethod({ userId, method: { method: '', ...body } }, caller));
  }

  @Delete('users/:id/payment-method')
  @Operation({ summary: 'Leave the user with no way of paying', roles: ['app'], stops: true })
  detachPaymentMethod(@Path() userId: string, @By() caller: Caller): Promise<void> {
    return this.commands.execute(new SetPaymentMethod({ userId, method: null }, caller));
  }
}
