import { type Commit, EMPTY_HEAD, FORMAT_VERSION, type Head, headAfter, type StoredCommit } from '#core/event-log';
import type { Refusal } from '#core/refusal';
import { logUnreadable } from './damage.js';
import type { CommitContext, RecordedEvent, StreamView } from './domain/decider.js';
import type { DomainEvent, Immutable, Slice } from './domain/slice.js';
import { KeyFilter } from './key-filter.js';
import { RecentHistory } from './recent-history.js';
import { parseCommit } from './recorded-commit.js';
import { type KeySpan, StreamKeys } from './stream-keys.js';

/** A stream is snapshotted each time it passes a multiple of this many events. */
export const SNAPSHOT_EVERY = 128;

export function isSnapshotDue({ revision, eventCount }: Commit): boolean {
  return (revision % SNAPSHOT_EVERY) + eventCount >= SNAPSHOT_EVERY;
}

/**
 * Interrupts a decider that recalls a key not yet fetched. Deciders are pure, so it is simply run again. It is no Error,
 * whose stack trace would cost more than the decision.
 */
export class NotFetched {
  constructor(readonly key: string) {}
}

export interface Snapshot {
  readonly head: Head;
  readonly lastRevision: number;
  readonly now: number;
  readonly states: Map<string, unknown>;
  readonly keyFilter: Uint8Array | undefined;
}

export function keysOf(slices: readonly Slice[], event: DomainEvent): readonly string[] {
  let keys: readonly string[] = [];
  for (const slice of slices) {
    const more = slice.keysOf?.(event);
    if (more) keys = keys.length === 0 ? more : [...keys, ...more];
  }
  return keys;
}

export function slicesOf(slices: readonly Slice[], stream: string): Slice[] {
  return slices.filter(({ streams }) => stream.startsWith(streams));
}

/** A stream folded up to its head. */
export class StreamState implements StreamView {
  readonly slices: readonly Slice[];
  readonly history: RecentHistory;
  head: Head;
  /** The time of the decisions being made. */
  now: number;
  /** The time of the last commit. */
  recordedAt: number;
  /** Whether another process has been seen writing to the stream. */
  contested = false;
  /** Set when a commit that the state rests on is altered or missing. Such a state serves only to stop things. */
  damage: Refusal | undefined;
  /** The first revision of the last commit. */
  lastRevision: number;
  /** In the order of `slices`. */
  private readonly states: unknown[];

  constructor(
    readonly stream: string,
    slices: readonly Slice[],
    snapshot?: Snapshot,
  ) {
    this.slices = slicesOf(slices, stream);
    this.head = snapshot?.head ?? EMPTY_HEAD;
    this.now = this.recordedAt = snapshot?.now ?? 0;
    this.lastRevision = snapshot?.lastRevision ?? 0;
    this.states = this.slices.map((slice) => (snapshot ? snapshot.states.get(slice.name) : slice.initial()));
    const older = snapshot?.keyFilter && new KeyFilter(snapshot.keyFilter.slice());
    this.history = new RecentHistory(this.nextRevision, new StreamKeys(this.nextRevision, older));
  }

  get nextRevision(): number {
    return this.head.nextRevision;
  }

  state<State>(slice: Slice<State, never>): Immutable<State> {
    const state = this.states[this.slices.indexOf(slice)];
    if (state === undefined)
      throw new Error(`No feature module lists ${slice.name} under \`slices\` for ${this.stream}`);
    return state as Immutable<State>;
  }

  recall(key: string): readonly RecordedEvent[] {
    const events = this.history.recall(key);
    // eslint-disable-next-line @typescript-eslint/only-throw-error -- see NotFetched
    if (!events) throw new NotFetched(key);
    return events;
  }

  /** When a snapshot is due after the commit, returns the keys that go with it. */
  apply(commit: Commit, context: CommitContext, events: readonly DomainEvent[]): KeySpan | undefined {
    let revision = commit.revision;
    for (const event of events) {
      let index = 0;
      for (const slice of this.slices) slice.evolve(this.states[index++], event, context.at);
      const recorded = { event, revision: revision++, context };
      for (const key of keysOf(this.slices, event)) this.history.remember(key, recorded, commit.revision);
    }
    this.head = headAfter(commit);
    this.now = this.recordedAt = context.at;
    this.lastRevision = commit.revision;
    return isSnapshotDue(commit) ? this.history.keys.handOver(this.nextRevision) : undefined;
  }

  /** A damaged state passes over a commit that it cannot read. */
  applyStored(stored: StoredCommit): KeySpan | undefined {
    try {
      const { context, events } = parseCommit(stored);
      return this.apply(stored, context, events);
    } catch (error) {
      if (!this.damage || stored.format !== FORMAT_VERSION) throw logUnreadable(this.stream, stored.revision, error);
      return this.apply(stored, { at: this.recordedAt, command: '', actor: [], traceId: '', writer: '' }, []);
    }
  }

  /** Call it only when a snapshot is due, since it leaves out the keys listed since the last one. */
  snapshot(): Snapshot {
    if (this.damage) throw this.damage;
    return {
      head: this.head,
      lastRevision: this.lastRevision,
      now: this.recordedAt,
      states: new Map(this.slices.map(({ name }, index) => [name, this.states[index]])),
      keyFilter: this.history.keys.older?.bits,
    };
  }
}
