import type { Decider, DomainEvent, StreamView } from '#core/ledger';
import type { Money } from '#core/money';
import type { PolicyKind } from './versions.js';

/** A user's stream as it would have been under a draft. */
export interface Stage extends StreamView {
  append(events: readonly DomainEvent[]): void;
}

/** A commit, as it really happened. */
export interface Scene {
  readonly events: readonly DomainEvent[];
  /** Its input with the draft in place of the policy. Undefined when its command is not that decider's. */
  inputFor<Input>(decider: Decider<Input>): Input | undefined;
}

/** One decision, as it was made and as the draft would make it. */
export interface Comparison {
  readonly decision: string;
  /** The payment, the refund or the access. */
  readonly id: string;
  readonly agentId: string;
  readonly was: string;
  readonly would: string;
  /** Codes, for what it would be. */
  readonly reasons: readonly string[];
  readonly money?: Money;
  readonly merchantId?: string;
  readonly field?: string;
}

/** Gets each commit of one stream in turn, and appends to the stage what would have happened in its place. */
export type Rehearsal = (scene: Scene) => readonly Comparison[];

/** What a kind of policy supplies so that its drafts can be checked and tried. */
export interface Trial<Document extends object = object> {
  readonly kind: PolicyKind<Document>;
  /** Why the document cannot be published. */
  faultsOf(draft: Document): string[];
  /** What is allowed, but is often a mistake. */
  warningsOf(draft: Document, inForce: Document): string[];
  rehearse(stage: Stage): Rehearsal;
}
