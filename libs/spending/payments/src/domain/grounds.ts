import type { StreamView } from '#core/ledger';
import type { Money } from '#core/money';
import type { PastCommit } from '#context/policy';
import { toIso } from '#core/time';
import { confirmPayment, type Shown } from './confirm.js';
import type { Intent } from './events.js';
import { findPayment, quoteKey } from './history.js';
import { mandatesSlice } from './mandates.js';
import type { Order } from './order-check.js';
import type { Limits } from './policy.js';
import { proposePayment } from './propose.js';
import { findQuote } from './quotes.js';
import type { Words } from './rules-1.js';
import { type Facts, limitsOf, type Remaining, remainingOf } from './rules.js';
import { type MandateSummary, mandateSummaryOf } from './spending-summary.js';

export interface QuoteGrounds extends Money {
  readonly id: string;
  readonly merchantId: string;
  readonly expiresAt: string;
  /** The trace that has its sealed items. */
  readonly traceId?: string;
}

/** The inputs from which the rules judged a payment. */
export interface Grounds {
  readonly moment: 'proposal' | 'confirmation';
  readonly policyVersion: number;
  readonly rulesVersion: number;
  /** What was read in the user's words. The words themselves stay sealed. */
  readonly words?: Order | Words;
  readonly shown?: Shown;
  readonly merchant?: Omit<NonNullable<Facts['merchant']>, 'accounts'>;
  readonly agent?: Facts['agent'];
  /** The lower of the policy's and the user's own. */
  readonly limits?: Limits;
  /** Before this payment. */
  readonly remaining?: Remaining;
  readonly quote?: QuoteGrounds;
  readonly mandate?: MandateSummary & { readonly answeredAt?: string; readonly traceId?: string };
}

/** `stream` is as it was just before the commit. Undefined when the commit judged no payment. */
export function groundsOf(stream: StreamView, commit: PastCommit): Grounds | undefined {
  const proposal = commit.inputFor(proposePayment);
  if (proposal) {
    const { intent, facts, order, words } = proposal;
    return { moment: 'proposal', words: order ?? words, ...common(stream, intent, facts) };
  }
  const confirmation = commit.inputFor(confirmPayment);
  const payment = confirmation && findPayment(stream, confirmation.paymentId);
  if (!confirmation || !payment) return undefined;
  const { shown, facts } = confirmation;
  return {
    moment: 'confirmation',
    shown,
    ...common(stream, payment.intent, facts),
  };
}

function common(stream: StreamView, { currency, quoteId, mandateId }: Intent, facts: Facts): Omit<Grounds, 'moment'> {
  const limits = limitsOf(stream, facts.policy.document, currency);
  const quote = quoteId === undefined ? undefined : findQuote(stream, quoteId);
  const mandate = stream.state(mandatesSlice).byId.get(mandateId ?? '');
  const traceOf = (key: string): string | undefined => stream.recall(key)[0]?.context.traceId;
  const withoutAccounts = ({ accounts, ...merchant }: NonNullable<Facts['merchant']>): Grounds['merchant'] => merchant;
  return {
    policyVersion: facts.policy.version,
    rulesVersion: facts.rules,
    merchant: facts.merchant && withoutAccounts(facts.merchant),
    agent: facts.agent,
    limits,
    remaining: limits && remainingOf(stream, limits, currency),
    quote: quote && {
      id: quote.quoteId,
      merchantId: quote.merchantId,
      amountMinor: quote.amountMinor,
      currency: quote.currency,
      expiresAt: toIso(quote.expiresAt),
      traceId: traceOf(quoteKey(quote.quoteId)),
    },
    mandate: mandate && {
      ...mandateSummaryOf(stream, mandate, facts),
      answeredAt: mandate.answeredAt === undefined ? undefined : toIso(mandate.answeredAt),
      traceId: traceOf(mandate.mandateId),
    },
  };
}
