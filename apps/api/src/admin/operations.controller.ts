import { Body, Controller, Delete, Get, Put } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ApiTags } from '@nestjs/swagger';
import type { Caller } from '#context/identity';
import { Admission, Health, type HealthReport, type RateLimit, SetRateLimit } from '#oversight/operations';
import { By } from '../http/access.js';
import { Operation } from '../http/operation.js';
import { Path } from '../http/validation.js';
import { KeyRateLimit, NewRateLimit, ServiceHealth } from './operations.dto.js';

@ApiTags('Administration')
@Controller('v1')
export class OperationsController {
  constructor(
    private readonly health: Health,
    private readonly admission: Admission,
    private readonly commands: CommandBus,
  ) {}

  @Get('health')
  // It changes nothing and names nobody, and is needed most when the log cannot be read.
  @Operation({ summary: 'Get the health of this instance', roles: ['admin'], stops: true, returns: ServiceHealth })
  getHealth(): Promise<HealthReport> {
    return this.health.report();
  }

  @Get('keys/:id/rate-limit')
  @Operation({ summary: "Get an API key's rate limit", roles: ['admin'], returns: KeyRateLimit })
  getRateLimit(@Path() id: string): RateLimit {
    return this.admission.limitOf(id);
  }

  @Put('keys/:id/rate-limit')
  @Operation({ summary: 'Give an API key a rate limit of its own', roles: ['admin'], returns: KeyRateLimit })
  setRateLimit(@Path() id: string, @Body() { perSecond }: NewRateLimit, @By() caller: Caller): Promise<RateLimit> {
    return this.commands.execute(new SetRateLimit({ keyId: id, perSecond }, caller));
  }

  @Delete('keys/:id/rate-limit')
  @Operation({ summary: 'Return an API key to the default rate limit', roles: ['admin'], returns: KeyRateLimit })
  removeRateLimit(@Path() id: string, @By() caller: Caller): Promise<RateLimit> {
    return this.commands.execute(new SetRateLimit({ keyId: id }, caller));
  }
}
