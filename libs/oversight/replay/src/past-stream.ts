import { type EventLog, type StoredCommit, streamPages } from '#core/event-log';
import type { CommitContext, DomainEvent, Immutable, RecordedEvent, Slice } from '#core/ledger';
import type { BacktestStream } from '#context/policy';
import { FiledEvents } from './filed-events.js';

/** A stream folded from its first event, with no snapshot, cache or index to trust. */
export class PastStream implements BacktestStream {
  now = 0;
  nextRevision = 0;
  private context: CommitContext = { at: 0, command: '', actor: [], traceId: '', writer: '' };
  private readonly folds: readonly { readonly slice: Slice; readonly state: unknown }[];
  private readonly states: ReadonlyMap<string, unknown>;
  private readonly filed = new FiledEvents();

  constructor(
    readonly name: string,
    slices: readonly Slice[],
  ) {
    this.folds = slices
      .filter(({ streams }) => name.startsWith(streams))
      .map((slice) => ({ slice, state: slice.initial() }));
    this.states = new Map(this.folds.map(({ slice, state }) => [slice.name, state]));
  }

  state<State>(slice: Slice<State, never>): Immutable<State> {
    const state = this.states.get(slice.name);
    if (state === undefined) throw new Error(`The ${slice.name} slice is not registered for ${this.name}`);
    return state as Immutable<State>;
  }

  recall(key: string): readonly RecordedEvent[] {
    return this.filed.under(key);
  }

  /** Moves to the moment of a commit. What is appended next belongs to it. */
  enter(context: CommitContext): void {
    this.context = context;
    this.now = context.at;
  }

  append(events: readonly DomainEvent[]): void {
    const { context } = this;
    for (const event of events) {
      const recorded = { event, revision: this.nextRevision++, context };
      for (const { slice, state } of this.folds) {
        slice.evolve(state, event, context.at);
        const keys = slice.keysOf?.(event);
        if (keys) for (const key of keys) this.filed.add(key, recorded);
      }
    }
  }

  /** Calls `visit` with each commit until it returns false, and then returns `end()`. `visit` has to append the events. */
  async walk<Result>(
    log: EventLog,
    visit: (stored: StoredCommit) => boolean,
    end: () => Result | Promise<Result>,
  ): Promise<Result> {
    try {
      for await (const page of streamPages(log, this.name)) if (!page.every(visit)) break;
      return await end();
    } finally {
      this.filed.close();
    }
  }
}
