import type { Refusal } from '#core/refusal';
import type { DomainEvent, Immutable, Slice } from './slice.js';

export interface Actor {
  readonly role: string;
  readonly id: string;
  /** Of a staff member who is signed in to the console. */
  readonly name?: string;
}

export interface Origin {
  /** The verified caller first, then whoever it acts for. */
  readonly actor: readonly Actor[];
  readonly traceId: string;
}

/** The first line of a commit. As stored, it ends with the decider's `input`, so that the decision can be made again. */
export interface CommitContext extends Origin {
  readonly at: number;
  readonly command: string;
  /** The process that decided. It also keeps two processes from ever writing the same commit. */
  readonly writer: string;
}

export interface RecordedEvent<Event extends DomainEvent = DomainEvent> {
  readonly event: Event;
  readonly revision: number;
  readonly context: CommitContext;
}

/** A stream at the revision being appended to. Keep no part of it: the next command changes it. */
export interface StreamView {
  /** Never earlier than the stream's last commit, except for `correctClock`. */
  readonly now: number;
  readonly nextRevision: number;
  state<State>(slice: Slice<State, never>): Immutable<State>;
  /** Every event that a slice filed under the key, oldest first. */
  recall(key: string): readonly RecordedEvent[];
}

/** What replay knows beside a commit's recorded input. */
export interface Past {
  /** The events that the commit recorded. */
  readonly events: readonly DomainEvent[];
  policy(kind: string, version: number): { readonly version: number; readonly document: object };
}

/**
 * Decides one command. Its feature's module lists it under `deciders`, so that replay finds it by its name. The log keeps
 * only the JSON of its input, so the compiler demands a `restore` for an input that is more than that.
 */
export type Decider<Input, Event extends DomainEvent = DomainEvent> = DeciderMembers<Input, Event> &
  ([Input] extends [AsJson<Input>] ? unknown : Required<Pick<DeciderMembers<Input, Event>, 'restore'>>);

/** The type with `never` in place of what JSON loses: methods, and so dates, maps and most class instances. */
type AsJson<T> = T extends string | number | boolean
  ? T
  : T extends bigint | ((...args: never[]) => unknown)
    ? never
    : T extends object
      ? { [Key in keyof T]: AsJson<T[Key]> }
      : T;

export interface DeciderMembers<Input, Event extends DomainEvent = DomainEvent> {
  /** The command's name in the log. */
  readonly name: string;
  /**
   * For what stops or settles money: it goes to the front of the queue, and is accepted under overload, without the
   * archive, and from an instance whose clock is out of step.
   */
  readonly urgent?: boolean;
  /** True where it only takes an authority away, or signs a user in to do so. It is then decided on a damaged stream too. */
  worksRegardless?(input: Input): boolean;
  /** Keys that `decide` is likely to recall, so that a whole batch's are fetched at once. */
  prefetch?(input: Input): readonly string[];
  /** Pure. The input is stored with the events, so it holds every outside fact used, and no secret or plain personal text. */
  decide(stream: StreamView, input: Input): readonly Event[] | Refusal;
  /** For replay, where the input is more than its JSON: makes it again from what the commit recorded. */
  restore?(recorded: never, past: Past): object;
}

/** What a command that takes an idempotency key returns. */
export interface Idempotent<Result> {
  readonly result: Result;
  /** True when an earlier request had already made it. */
  readonly replayed: boolean;
}
