import { line, Optional } from '#core/validation';
import { Always } from '../http/replies.js';

export class FailedJob {
  @Always('string', 'The kind, such as `settlement`.') job!: string;
  @Always('string', 'What it works on, such as a payment.') id!: string;
  @Always('integer') attempts!: number;
  @Always('time') failedAt!: string;
  @Always('string') reason!: string;
}

export class JobChoice {
  @Optional(line(100), 'Only this kind.') job?: string;
  @Optional(line(500), 'Only this one.') id?: string;
}

export class RetriedJobs {
  @Always('integer') retried!: number;
}
