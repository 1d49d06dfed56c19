import { type Commit, MAX_APPEND_BYTES, nextCommit } from '#core/event-log';
import type { Refusal } from '#core/refusal';
import { clockCorrected, correctClock } from './domain/clock-corrections.js';
import type { DeciderMembers, Origin, StreamView } from './domain/decider.js';
import type { DomainEvent } from './domain/slice.js';
import { withInput } from './recorded-commit.js';
import { NotFetched, type StreamState } from './stream-state.js';
import { systemOrigin } from './trace.js';

/** A batch ends once its commits are this long. A character is at most three bytes, so this leaves room for its last commit. */
const MAX_BATCH_CHARACTERS = MAX_APPEND_BYTES / 6;

/** Asks the ledger to run one decider on one stream. */
export interface DecisionRequest<Input> {
  readonly stream: string;
  readonly decider: DeciderMembers<Input>;
  readonly input: Input;
  readonly origin: Origin;
}

/** Picks the caller's answer out of the stream as the command left it. Pure, and it may be run more than once. */
export type Answer<Result> = (stream: StreamView, events: readonly DomainEvent[]) => Result;

/** A decision or a read that waits in its stream's queue. */
export interface QueuedRequest {
  /** Undefined for a read. */
  readonly command: DecisionRequest<unknown> | undefined;
  readonly answer: Answer<unknown>;
  readonly urgent: boolean;
}

/** The decisions on one stream's waiting commands, before they are appended. Deciding changes the state in place. */
export class DecisionBatch {
  readonly commits: Commit[] = [];
  readonly events: DomainEvent[] = [];
  /** The answer or the error of each request that has been handled, in order. */
  readonly results: unknown[] = [];
  /** Set while the clock is out of step. It is the result of every command that would record something and is not urgent. */
  clockFault: Refusal | undefined;
  private characters = 0;
  /** The events of the current request, once it is decided and only its answer is missing. */
  private decided: readonly DomainEvent[] | undefined;

  constructor(
    private readonly state: StreamState,
    private readonly requests: readonly QueuedRequest[],
    private readonly writer: string,
  ) {}

  /** The keys that the deciders are likely to recall, and the state cannot yet. */
  missingKeys(): string[] {
    const missing: string[] = [];
    for (const { command } of this.requests) {
      for (const key of command?.decider.prefetch?.(command.input) ?? [])
        if (!this.state.history.recall(key)) missing.push(key);
    }
    return missing;
  }

  /** Handles requests until they run out or the batch is full. If it returns a key, fetch that and call it again. */
  proceed(): string | undefined {
    for (;;) {
      const request = this.requests[this.results.length];
      if (!request || (!this.decided && this.characters > MAX_BATCH_CHARACTERS)) return undefined;
      const result = this.handle(request);
      if (result instanceof NotFetched) return result.key;
      this.results.push(result);
      this.decided = undefined;
    }
  }

  /** Takes the stream's time back to `now`, in a commit of its own. */
  correctClock(now: number): void {
    const input = { from: this.state.recordedAt };
    const command = { stream: this.state.stream, decider: correctClock, input, origin: systemOrigin('clock') };
    this.state.now = now;
    this.record(command, [clockCorrected(this.state, input)]);
  }

  private handle({ command, answer, urgent }: QueuedRequest): unknown {
    const { damage } = this.state;
    // An urgent read is allowed on a damaged stream, because authentication needs it before a freeze.
    if (damage && !(command ? command.decider.worksRegardless?.(command.input) : urgent)) return damage;
    if (!this.decided) {
      const decided = attempt(
        (): readonly DomainEvent[] | Refusal => command?.decider.decide(this.state, command.input) ?? [],
      );
      if (decided instanceof Error || decided instanceof NotFetched) return decided;
      if (decided.length > 0 && this.clockFault && !urgent) return this.clockFault;
      if (command && decided.length > 0) this.record(command, decided);
      this.decided = decided;
    }
    const events = this.decided;
    return attempt(() => answer(this.state, events));
  }

  private record({ decider, input, origin }: DecisionRequest<unknown>, events: readonly DomainEvent[]): void {
    const { state, writer } = this;
    const context = { at: state.now, command: decider.name, actor: origin.actor, traceId: origin.traceId, writer };
    const commit = nextCommit(state.stream, state.head, withInput(context, input), events);
    state.apply(commit, context, events);
    this.commits.push(commit);
    this.events.push(...events);
    this.characters += commit.body.length;
  }
}

function attempt<Result>(work: () => Result): Result | Error | NotFetched {
  try {
    return work();
  } catch (error) {
    return error as Error | NotFetched;
  }
}
