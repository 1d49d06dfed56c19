import type { Actor } from '#core/ledger';
import type { Grounds, Intent, PaymentStatus, ReasonView, Tier } from '#spending/payments';
import type { Discrepancy } from '../redecide.js';

export const JUDGEMENTS = ['authorized', 'needs_confirmation', 'rejected'] as const;

/** One time that the rules judged the payment: when it was proposed, or when the user confirmed it. */
export interface Judgement extends Grounds {
  readonly at: string;
  readonly actor: readonly Actor[];
  readonly outcome: (typeof JUDGEMENTS)[number];
  readonly tier: Tier;
  readonly reasons: readonly ReasonView[];
  /** What vouched for the amount, if anything did. */
  readonly amountVerifiedBy?: string;
  /** The kind of factor that came with a confirmation. */
  readonly factor?: string;
}

/** One commit that concerns the payment. */
export interface PaymentStep {
  readonly at: string;
  readonly command: string;
  readonly actor: readonly Actor[];
  readonly traceId: string;
  readonly revision: number;
  readonly hash: string;
  readonly events: readonly string[];
  /** Absent when deciding it again gives the same. */
  readonly fault?: Discrepancy;
}

export interface PaymentFacts extends Intent {
  readonly stream: string;
  readonly traceId: string;
  readonly status: PaymentStatus;
  readonly follows?: string;
  readonly provider?: string;
  readonly providerRef?: string;
  /** Why it was not paid, when it had been authorized. */
  readonly ending?: ReasonView;
  readonly judgements: readonly Judgement[];
  readonly steps: readonly PaymentStep[];
  /** Whether every step, decided again, gives what was recorded. */
  readonly replayed: boolean;
}

export interface PaymentExplanation extends PaymentFacts {
  /** The same facts, in sentences. */
  readonly summary: readonly string[];
}
