import { REFUND_STATUSES, type RefundStatus, type RefundView } from '#spending/payments';
import { amountMinor, currency, freeText, id, oneOf, Optional, Required } from '#core/validation';
import { TimedPageQuery } from '../http/paging.js';
import { Actor, Always, Sometimes } from '../http/replies.js';

export class NewRefund {
  @Required(amountMinor) amountMinor!: number;
  @Optional(currency, "Refused unless it is the payment's.") currency?: string;
  @Required(freeText(2_000), 'Stored sealed.') reason!: string;
}

export class RefundsQuery extends TimedPageQuery {
  @Optional(oneOf(REFUND_STATUSES), "`needs_approval` is finance's queue.") status?: RefundStatus;
  @Optional(id) userId?: string;
  @Optional(id) paymentId?: string;
}

export class Refund implements Required<RefundView> {
  @Always('string') id!: string;
  @Always(REFUND_STATUSES) status!: RefundStatus;
  @Always('string') paymentId!: string;
  @Always('integer') amountMinor!: number;
  @Always('string') currency!: string;
  @Sometimes('string', 'For the user, and for finance through the route that records the reading.') reason!: string;
  @Always(Actor) requestedBy!: Actor;
  @Always({ list: Actor }) approvedBy!: Actor[];
  @Sometimes('string') provider!: string;
  @Sometimes('boolean', 'True when the money is not real.') sandbox!: boolean;
  @Sometimes('string') providerRef!: string;
  @Sometimes('string', "The provider's reason for failing.") providerCode!: string;
  @Sometimes('boolean') outcomeUnknown!: boolean;
  @Sometimes('boolean', 'True once it is no longer retried, until the provider is known not to have made it.')
  cancelling!: boolean;
  @Always('time') createdAt!: string;
}
