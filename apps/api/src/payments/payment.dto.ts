import {
  DISPUTE_STATUSES,
  type DisputeStatus,
  type DisputeView,
  type DryRun,
  DRY_RUN_OUTCOMES,
  PAYMENT_STATUSES,
  type PaymentRequest,
  type PaymentStatus,
  type PaymentView,
  type ReasonView,
  type SpendingView,
  type Tier,
  TIERS,
} from '#spending/payments';
import { amountMinor, currency, date, freeText, id, integer, line, oneOf, Optional, Required } from '#core/validation';
import { PageQuery, TimedPageQuery } from '../http/paging.js';
import { Actor, Always, Nullable, Sometimes } from '../http/replies.js';
import { WithFactor } from '../users/factor.dto.js';

export const MAX_UTTERANCE_LENGTH = 8_000;
export const MAX_SHOWN_LENGTH = 8_000;

export const SHOWN = "The assistant's message that the user was answering, as they saw it. Stored sealed.";

export class NewPayment implements PaymentRequest {
  @Optional(id, 'Required, but not allowed with a task token.') userId?: string;
  @Optional(id, 'Required, but not allowed with a task token.') agentId?: string;
  @Required(id) merchantId!: string;
  @Required(amountMinor, "The model's figure.") amountMinor!: number;
  @Required(currency) currency!: string;
  @Optional(
    freeText(MAX_UTTERANCE_LENGTH),
    "The user's own words, verbatim. Never the model's, so not allowed with a task token.",
  )
  utterance?: string;
  @Optional(line(200), "The merchant's order number. One order is paid once, whatever the key.") reference?: string;
  @Optional(id) quoteId?: string;
  @Optional(id) mandateId?: string;
  @Optional(integer(1, 31 * 86_400), 'Shortens the time that the user has to confirm.') expiresInSeconds?: number;
}

export class PaymentConfirmation extends WithFactor {
  @Required(amountMinor, 'As the user saw it.') amountMinor!: number;
  @Required(currency, 'As the user saw it.') currency!: string;
  @Required(id, 'As the user saw it.') merchantId!: string;
}

export class OwnPaymentsQuery extends TimedPageQuery {
  @Optional(oneOf(PAYMENT_STATUSES)) status?: PaymentStatus;
  @Optional(id) agentId?: string;
  @Optional(id) merchantId?: string;
  @Optional(line(200)) reference?: string;
  @Optional(currency) currency?: string;
}

export class PaymentsQuery extends OwnPaymentsQuery {
  @Optional(id) userId?: string;
}

export class OwnSpendingQuery extends PageQuery {
  @Optional(oneOf(['day', 'month']), '`day` by default.') period?: 'day' | 'month';
  @Optional(currency) currency?: string;
  @Optional(date, "Inclusive, in each user's time zone.") fromDate?: string;
  @Optional(date, "Inclusive, in each user's time zone.") toDate?: string;
}

export class SpendingQuery extends OwnSpendingQuery {
  @Optional(id) userId?: string;
}

class Reason implements ReasonView {
  @Always('string') code!: string;
  @Always('string', "In the user's language, ready to be relayed.") message!: string;
}

class StatedAmount {
  @Always('string', 'A decimal, in major units.') value!: string;
  @Nullable('string') currency!: string | null;
}

class Dispute implements DisputeView {
  @Always('string', "The provider's id for it.") id!: string;
  @Always(DISPUTE_STATUSES) status!: DisputeStatus;
  @Always('integer') amountMinor!: number;
  @Always('string') currency!: string;
  @Always('boolean', 'False for an inquiry, and once the money has come back.') fundsWithdrawn!: boolean;
  @Always('time') openedAt!: string;
}

export class Payment implements Required<PaymentView> {
  @Always('string') id!: string;
  @Always(PAYMENT_STATUSES) status!: PaymentStatus;
  @Always(TIERS, 'What it needed from the user, or would have.') tier!: Tier;
  @Always({ list: Reason }) reasons!: Reason[];
  @Always('integer') amountMinor!: number;
  @Always('integer') refundedMinor!: number;
  @Sometimes('integer', "Refunded besides, as in the provider's dashboard.") refundedOutsideMinor!: number;
  @Sometimes({ list: Dispute }) disputes!: Dispute[];
  @Always('string') currency!: string;
  @Nullable('string') userId!: string | null;
  @Always('string') agentId!: string;
  @Sometimes('string') agentName!: string;
  @Always('string') merchantId!: string;
  @Sometimes('string') merchantName!: string;
  @Sometimes('string') reference!: string;
  @Sometimes('string') quoteId!: string;
  @Sometimes('string') mandateId!: string;
  @Sometimes(StatedAmount, "The amount in the user's words, where it differs from the agent's.") said!: StatedAmount;
  @Sometimes('string', 'Where the user can answer. The link itself carries no authority.') approvalUrl!: string;
  @Sometimes('time', 'Until when the user can answer.') expiresAt!: string;
  @Sometimes('string', 'The rejected payment whose merchant the user added to make this one.') follows!: string;
  @Sometimes('string', "The payment made when the user added this one's merchant.") followedBy!: string;
  @Sometimes('string') provider!: string;
  @Sometimes('boolean', 'True when the money is not real.') sandbox!: boolean;
  @Sometimes('string') providerRef!: string;
  @Sometimes('string', "The provider's reason for declining.") providerCode!: string;
  @Sometimes('boolean', 'The provider has not said whether it charged. Do not pay another way.')
  outcomeUnknown!: boolean;
  @Always('string') traceId!: string;
  @Always('time') createdAt!: string;
  @Sometimes('string', "For the user alone: the provider's page on which to finish.") actionUrl!: string;
  @Sometimes('string', 'For the user alone: their words.') utterance!: string;
  @Sometimes('string', "For the user alone: the assistant's messages that those words answered.") shown!: string;
  @Sometimes({ list: 'any' }, "For the user alone: the quote's items.") items!: unknown[];
}

export class Remaining {
  @Always('integer') dailyMinor!: number;
  @Always('integer') monthlyMinor!: number;
  @Always('integer', 'What can still be paid today without asking.') autoDailyMinor!: number;
}

export class DryRunResult implements Required<DryRun> {
  @Always(DRY_RUN_OUTCOMES) outcome!: DryRun['outcome'];
  @Always(TIERS) tier!: Tier;
  @Always({ list: Reason }) reasons!: Reason[];
  @Sometimes('string', 'The live or paid payment that the order already has.') existingPaymentId!: string;
  @Nullable(Remaining, 'Before this payment.') remaining!: Remaining | null;
}

export class Spending implements SpendingView {
  @Nullable('string') userId!: string | null;
  @Always('string', "The first date of the user's day or month.") date!: string;
  @Always('string') currency!: string;
  @Always('integer', 'What counts against the limits: refunds are not subtracted.') amountMinor!: number;
  @Always('integer', 'The part of it that is not real money.') sandboxMinor!: number;
  @Always('integer') payments!: number;
}

/** Beside these, each type has fields of its own. */
export class RecordedEvent {
  @Always('string') type!: string;
  @Always('integer') revision!: number;
  @Always('time') at!: string;
  @Always({ list: Actor }) actor!: readonly Actor[];
  @Always('string') traceId!: string;
}

export class PaymentStep {
  @Always('string', 'The type of the event.') type!: string;
  @Always('time') at!: string;
  @Always({ list: Actor }) actor!: readonly Actor[];
  @Sometimes('integer') amountMinor?: number;
  @Sometimes('string') currency?: string;
  @Sometimes('string') refundId?: string;
  @Sometimes('string', "An alert's code, or the provider's.") code?: string;
}
