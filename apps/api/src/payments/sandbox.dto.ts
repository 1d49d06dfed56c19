import { id, oneOf, Optional } from '#core/validation';
import { PageQuery } from '../http/paging.js';
import { Always } from '../http/replies.js';

export class ChargesQuery extends PageQuery {
  @Optional(id) userId?: string;
}

export class ChallengeQuery {
  @Optional(oneOf(['pass', 'fail']), 'Without it, the page asks.') answer?: 'pass' | 'fail';
}

export class SandboxCharge {
  @Always('string') paymentId!: string;
  @Always('string') merchantId!: string;
  @Always('integer') amountMinor!: number;
  @Always('integer') refundedMinor!: number;
  @Always('string') currency!: string;
  @Always('time') chargedAt!: string;
}
