import { ApiProperty } from '@nestjs/swagger';
import type { ClockHealth } from '#core/ledger';
import {
  type HealthReport,
  MAX_PER_SECOND,
  type ProjectionHealth,
  type RateLimit,
  type ReadinessCondition,
  type StoreHealth,
  type UnknownOutcomes,
} from '#oversight/operations';
import { integer, Required } from '#core/validation';
import { LogVerification } from '../audit/proofs.dto.js';
import { Always, Nullable } from '../http/replies.js';

export class NewRateLimit {
  @Required(integer(1, MAX_PER_SECOND), 'On each instance.') perSecond!: number;
}

export class KeyRateLimit implements RateLimit {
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

export class ServiceHealth implements HealthReport {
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
