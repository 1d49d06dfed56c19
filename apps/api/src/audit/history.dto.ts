import {
  type ConsentSummary,
  DISCREPANCY_KINDS,
  type Discrepancy,
  type Judgement,
  JUDGEMENTS,
  type PaymentStep,
  type Moment,
  type PaymentExplanation,
  type TaskSummary,
  type UserState,
} from '#oversight/replay';
import {
  MANDATE_STATUSES,
  type MandateSummary,
  PAYMENT_STATUSES,
  type QuoteGrounds,
  type Spent,
  TIERS,
} from '#spending/payments';
import { instant, integer, Optional } from '#core/validation';
import { Actor, Always, Nullable, Sometimes } from '../http/replies.js';
import { ValueChange } from '../policy/changes.dto.js';

export class MomentQuery implements Moment {
  @Optional(instant, 'Inclusive. Now by default.') at?: number;
  @Optional(integer(0, Number.MAX_SAFE_INTEGER), 'In place of `at`: just after the commit that holds this event.')
  revision?: number;
}

class PastSpending implements Spent {
  @Always('string') currency!: string;
  @Always('integer') dayMinor!: number;
  @Always('integer', "The part of the day's that went through alone.") autoDayMinor!: number;
  @Always('integer') monthMinor!: number;
}

class PastMandate implements MandateSummary {
  @Always('string') id!: string;
  @Always(MANDATE_STATUSES) status!: MandateSummary['status'];
  @Always('string') agentId!: string;
  @Always({ list: 'string' }) merchantIds!: string[];
  @Always('string') currency!: string;
  @Always('integer') maxPerPaymentMinor!: number;
  @Always('integer') budgetMinor!: number;
  @Always('string') period!: MandateSummary['period'];
  @Always('integer') maxCount!: number;
  @Always('integer') usedCount!: number;
  @Always('integer') budgetLeftMinor!: number;
  @Always('time') expiresAt!: string;
}

class PastTask implements TaskSummary {
  @Always('string') id!: string;
  @Always('string') agentId!: string;
  @Always('string') purpose!: string;
  @Always('string') traceId!: string;
  @Always('time') expiresAt!: string;
}

class PastConsent implements ConsentSummary {
  @Always('string') id!: string;
  @Always('string') agentId!: string;
  @Always('string') purpose!: string;
  @Always('string') taskId!: string;
  @Always({ list: 'string' }) fields!: string[];
  @Always('time') expiresAt!: string;
}

export class PastUser implements UserState {
  @Always('string') stream!: string;
  @Always('time') at!: string;
  @Always('integer', 'Of the last event that counts.') revision!: number;
  @Always('string', 'Of its commit.') hash!: string;
  @Nullable('object') profile!: UserState['profile'];
  @Always('boolean') frozen!: boolean;
  @Always('string', "`default` is the deployment's, and `none` means that their method was detached.")
  provider!: string;
  @Always('object', 'By currency.') ownLimits!: UserState['ownLimits'];
  @Always({ list: 'object' }, 'Each `id`, with their `choice`.') merchants!: UserState['merchants'];
  @Always({ list: PastSpending }, 'In the day and the month that were open.') spent!: PastSpending[];
  @Always({ list: 'string' }) waitingPaymentIds!: string[];
  @Always({ list: 'string' }) unsettledPaymentIds!: string[];
  @Always({ list: PastMandate }) mandates!: PastMandate[];
  @Always({ list: 'object' }, 'Each `id` and `type`.') factors!: UserState['factors'];
  @Always({ list: PastTask }, 'The live ones, up to the newest 32.') tasks!: PastTask[];
  @Always({ list: PastConsent }, 'The open ones.') consentRequests!: PastConsent[];
  @Always({ list: PastConsent }, 'The live ones.') grants!: PastConsent[];
}

class ExplainedReason {
  @Always('string') code!: string;
  @Always('string') message!: string;
}

class ExplainedQuote implements QuoteGrounds {
  @Always('string') id!: string;
  @Always('string') merchantId!: string;
  @Always('integer') amountMinor!: number;
  @Always('string') currency!: string;
  @Always('time') expiresAt!: string;
  @Sometimes('string', 'The trace that has its sealed items.') traceId?: string;
}

class ExplainedMandate extends PastMandate {
  @Sometimes('time', 'When the user last granted, declined or revoked it.') answeredAt?: string;
  @Sometimes('string', 'The trace that has its sealed description.') traceId?: string;
}

class ExplainedJudgement implements Judgement {
  @Always(['proposal', 'confirmation']) moment!: Judgement['moment'];
  @Always('time') at!: string;
  @Always({ list: Actor }) actor!: Actor[];
  @Always(JUDGEMENTS) outcome!: Judgement['outcome'];
  @Always(TIERS) tier!: Judgement['tier'];
  @Always({ list: ExplainedReason }) reasons!: ExplainedReason[];
  @Always('integer') policyVersion!: number;
  @Always('integer') rulesVersion!: number;
  @Sometimes('object', "What the grammar read in the user's words, which stay sealed.") words?: Judgement['words'];
  @Sometimes(['words', 'quote', 'mandate']) amountVerifiedBy?: string;
  @Sometimes(ExplainedQuote) quote?: ExplainedQuote;
  @Sometimes(ExplainedMandate, 'As it stood before this payment.') mandate?: ExplainedMandate;
  @Sometimes('object', "What was on the user's screen.") shown?: Judgement['shown'];
  @Sometimes('string', 'The kind of factor that came with a confirmation.') factor?: string;
  @Sometimes('object') merchant?: Judgement['merchant'];
  @Sometimes('object') agent?: Judgement['agent'];
  @Sometimes('object', "The lower of the policy's and the user's own.") limits?: Judgement['limits'];
  @Sometimes('object', 'Before this payment.') remaining?: Judgement['remaining'];
}

class ReplayFault implements Discrepancy {
  @Always(DISCREPANCY_KINDS) kind!: Discrepancy['kind'];
  @Always('string') detail!: string;
  @Sometimes({ list: ValueChange }) changes?: ValueChange[];
}

class ExplainedStep implements PaymentStep {
  @Always('time') at!: string;
  @Always('string') command!: string;
  @Always({ list: Actor }) actor!: Actor[];
  @Always('string') traceId!: string;
  @Always('integer') revision!: number;
  @Always('string') hash!: string;
  @Always({ list: 'string' }) events!: string[];
  @Sometimes(ReplayFault, 'Absent when deciding it again gives the same.') fault?: ReplayFault;
}

export class ExplainedPayment implements PaymentExplanation {
  @Always({ list: 'string' }, 'The whole of it in sentences, in order.') summary!: string[];
  @Always('string') paymentId!: string;
  @Always(PAYMENT_STATUSES) status!: PaymentExplanation['status'];
  @Always('integer') amountMinor!: number;
  @Always('string') currency!: string;
  @Always('string') agentId!: string;
  @Always('string') merchantId!: string;
  @Sometimes('string') reference?: string;
  @Sometimes('string') quoteId?: string;
  @Sometimes('string') mandateId?: string;
  @Always('string') stream!: string;
  @Always('string') traceId!: string;
  @Sometimes('string', 'The rejected payment whose merchant the user added.') follows?: string;
  @Sometimes('string') provider?: string;
  @Sometimes('string') providerRef?: string;
  @Sometimes(ExplainedReason, 'Why it was not paid, when it had been authorized.') ending?: ExplainedReason;
  @Always({ list: ExplainedJudgement }) judgements!: ExplainedJudgement[];
  @Always({ list: ExplainedStep }) steps!: ExplainedStep[];
  @Always('boolean', 'Whether every step, decided again, gives what was recorded.') replayed!: boolean;
}
