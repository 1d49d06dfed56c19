import type { Decider, DomainEvent, StreamView } from '#core/ledger';
import type { Money } from '#core/money';
import type { PolicyKind } from './versions.js';

/** A user's stream as it would have been under a draft. */
export interface BacktestStream extends StreamView {
  append(events: readonly DomainEvent[]): void;
}

/** A commit, as it really happened. */
export interface PastCommit {
  readonly events: readonly DomainEvent[];
  /** The commit's input with the draft in place of its policy, or undefined if another decider made the commit. */
  inputFor<Input>(decider: Decider<Input>): Input | undefined;
}

/** One decision, as it was made and as the draft would make it. */
export interface DecisionComparison {
  readonly decision: string;
  /** The id of the payment, the refund or the access. */
  readonly id: string;
  readonly agentId: string;
  readonly was: string;
  readonly would: string;
  /** The reason codes of the decision under the draft. */
  readonly reasons: readonly string[];
  readonly money?: Money;
  readonly merchantId?: string;
  readonly field?: string;
}

/** Gets each commit of one stream in turn, and appends to the stream what would have happened in its place. */
type Backtester = (commit: PastCommit) => readonly DecisionComparison[];

/** What a kind of policy supplies so that its drafts can be checked and tried. */
export interface PolicyTester<Document extends object = object> {
  readonly kind: PolicyKind<Document>;
  /** Why the document cannot be published. */
  faultsOf(draft: Document): string[];
  /** What is allowed, but is often a mistake. */
  warningsOf(draft: Document, inForce: Document): string[];
  backtest(stream: BacktestStream): Backtester;
}
