export interface DomainEvent {
  readonly type: string;
}

/** Stands for the events of other libs, beside a slice's only event of its own. */
export interface ForeignEvent {
  readonly type: '';
}

/**
 * One lib's share of a stream's state. The ledger owns each state and throws it away when an append fails, so
 * `evolve` may update it in place. A state must be bounded, and survive a structured clone.
 */
export interface Slice<State = unknown, Event extends DomainEvent = DomainEvent> {
  readonly name: string;
  /**
   * Raise it when the state's shape, `evolve`, `keysOf` or `stoppableKeys` changes. Streams that have the slice are then
   * folded from their start, and get a new snapshot with their next commit.
   */
  readonly version: number;
  /** The slice is folded for the streams whose names start with this. */
  readonly streams: string;
  initial(): State;
  /** Gets every event of the stream, ignores those it does not know, and never refuses one. */
  evolve(state: State, event: Event, at: number): void;
  /** The keys under which a decider can recall this event, however old it is. */
  keysOf?(event: Event): readonly string[] | undefined;
  /** The keys of what is open and can be stopped, such as a grant. They can be recalled even while the archive is missing. */
  stoppableKeys?(state: Immutable<State>): readonly string[];
}

export type Immutable<T> =
  T extends Map<infer Key, infer Value>
    ? ReadonlyMap<Key, Immutable<Value>>
    : T extends Set<infer Member>
      ? ReadonlySet<Member>
      : T extends object
        ? { readonly [Key in keyof T]: Immutable<T[Key]> }
        : T;
