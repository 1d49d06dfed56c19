import { Body, Controller, Delete, Get, Put } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ApiProperty, ApiTags } from '@nestjs/swagger';
import type { Caller } from '#context/identity';
import type { ClockHealth } from '#core/ledger';
import {
  Admission,
  Health,
  type HealthReport,
  MAX_PER_SECOND,
  type ProjectionHealth,
  type RateLimit,
  type ReadinessCondition,
  SetRateLimit,
  type StoreHealth,
  type UnknownOutcomes,
} from '#oversight/operations';
import { integer, Required } from '#core/validation';
import { LogVerification } from '../audit/proofs.dto.js';
import { By } from '../http/access.js';
import { Operation } from '../http/operation.js';
import { Always, Nullable } from '../http/replies.js';
import { Path } from '../http/validation.js';

class NewRateLimit {
  @Required(integer(1, MAX_PER_SECOND), 'On each instance.') perSecond!: number;
}

class KeyRateLimit implements RateLimit {
  @Always('integer') perSecond!: number;
  @Always('boolean') isDefault!: boolean;
}

class ReachableStores implements StoreHealth {
  @Always('boolean') log!: boolean;
  @Always('boolean') vault!: boolean;
  @Always('boolean') readModels!: boolean;
}

class ReadyCondition implements ReadinessCondition {
  @Always('string') name!: string;
  @Always('boolean') met!: boolean;
}

class InstanceClock implements ClockHealth {
  @Always('boolean') inStep!: boolean;
  @ApiProperty({ type: 'number', nullable: true, description: "Ahead of the database's. Null when embedded." })
  offsetSeconds!: number | null;
  @Always('integer', 'Since the process started.') jumps!: number;
}

class ProjectionLag implements ProjectionHealth {
  @Always('string') name!: string;
  @Always('boolean') rebuilding!: boolean;
  @Always('integer') lagCommits!: number;
  @ApiProperty({ type: 'number' }) lagSeconds!: number;
}

class UnknownPayments implements UnknownOutcomes {
  @Always('integer') count!: number;
  @ApiProperty({ type: 'number' }) oldestSeconds!: number;
}

class ServiceHealth implements HealthReport {
  @Always('boolean') ready!: boolean;
  @Always({ list: 'string' }, 'Why it is not ready, and any fault of the archive.') problems!: string[];
  @Always({ list: ReadyCondition }, 'It is ready when all are met.') conditions!: ReadyCondition[];
  @Always(ReachableStores) stores!: ReachableStores;
  @Always(InstanceClock) clock!: InstanceClock;
  @Nullable('integer', 'Those with an altered, missing or unreadable commit.') damagedStreams!: number | null;
  @Nullable('boolean', 'It is ready without its archive. Null when the log cannot be read.')
  archiveReadable!: boolean | null;
  @Nullable('time') pausedAt!: string | null;
  @Always('boolean', 'Restored, and not yet compared with the providers.') restoreUnchecked!: boolean;
  @Nullable({ list: ProjectionLag }, 'Null when it cannot be read.') projections!: ProjectionLag[] | null;
  @Nullable(UnknownPayments, 'Null when it cannot be read.') unknownOutcomes!: UnknownPayments | null;
  @Nullable(LogVerification, 'Null when it cannot be read.') verification!: LogVerification | null;
}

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
