import { MANDATE_STATUSES, type MandateRequest, type MandateStatus, type MandateView } from '#spending/payments';
import type { CalendarUnit } from '#core/time';
import {
  amountMinor,
  currency,
  freeText,
  id,
  instant,
  integer,
  listOf,
  oneOf,
  Optional,
  Required,
} from '#core/validation';
import { Always, Sometimes } from '../http/replies.js';

const PERIODS: readonly CalendarUnit[] = ['day', 'week', 'month', 'year'];

export class NewMandate implements MandateRequest {
  @Optional(id, 'Required, but not allowed with a task token.') userId?: string;
  @Optional(id, 'Required, but not allowed with a task token.') agentId?: string;
  @Required(listOf(id, 20, 1)) merchantIds!: string[];
  @Required(currency) currency!: string;
  @Required(amountMinor) maxPerPaymentMinor!: number;
  @Required(amountMinor, 'For each period.') budgetMinor!: number;
  @Required(oneOf(PERIODS), "A calendar period in the user's time zone. Weeks start on Monday.") period!: CalendarUnit;
  @Required(integer(1, 100_000), 'Payments over its whole life.') maxCount!: number;
  @Required(instant, 'At most three years away.') expiresAt!: number;
  @Optional(freeText(500), 'What it is for, shown to the user. Stored sealed.') description?: string;
}

export class Mandate implements Required<MandateView> {
  @Always('string') id!: string;
  @Always(MANDATE_STATUSES) status!: MandateStatus;
  @Always('string') agentId!: string;
  @Always('string') agentName!: string;
  @Always({ list: 'string' }) merchantIds!: string[];
  @Always({ list: 'string' }, 'In the order of `merchantIds`.') merchantNames!: string[];
  @Always('string') currency!: string;
  @Always('integer') maxPerPaymentMinor!: number;
  @Always('integer') budgetMinor!: number;
  @Always(PERIODS) period!: CalendarUnit;
  @Always('integer') maxCount!: number;
  @Always('integer') usedCount!: number;
  @Always('integer') budgetLeftMinor!: number;
  @Always('time') periodEndsAt!: string;
  @Sometimes('string', 'For the user alone.') description!: string;
  @Sometimes('string', 'Where the user can answer. The link itself carries no authority.') approvalUrl!: string;
  @Always('time') expiresAt!: string;
  @Always('time') createdAt!: string;
}
