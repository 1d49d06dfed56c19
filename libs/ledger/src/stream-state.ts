import { type Commit, continues, EMPTY_HEAD, type Head, headAfter, type StoredCommit } from '#event-log';
import type { CommitContext, RecordedEvent, StreamView } from './domain/decider.js';
import type { DomainEvent, Immutable, Slice } from './domain/slice.js';
import { KeyFilter } from './key-filter.js';
import { type Place, RecentHistory } from './recent-history.js';
import { parseCommit } from './recorded-commit.js';

/** Interrupts a decider that recalls a key not yet fetched. Deciders are pure, so it is simply run again. */
export class NotFetched extends Error {
  constructor(readonly key: string) {
    super(`The history of ${key} has not been fetched`);
  }
}

export function brokenChain(stream: string, revision: number): Error {
  return new Error(`The hash chain of ${stream} is broken at revision ${revision}`);
}

export interface Snapshot {
  readonly head: Head;
  readonly lastCommit: { readonly revision: number; readonly position: number };
  readonly now: number;
  readonly states: Map<string, unknown>;
  readonly keyFilter: Uint8Array;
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
  now: number;
  /** Whether another process has been seen writing to the stream. */
  contested = false;
  private lastRevision: number;
  private lastPlace: Place;
  /** In the order of `slices`. */
  private readonly states: unknown[];

  constructor(
    readonly stream: string,
    slices: readonly Slice[],
    snapshot?: Snapshot,
  ) {
    this.slices = slicesOf(slices, stream);
    this.head = snapshot?.head ?? EMPTY_HEAD;
    this.now = snapshot?.now ?? 0;
    this.lastRevision = snapshot?.lastCommit.revision ?? 0;
    this.lastPlace = { position: snapshot?.lastCommit.position ?? 0 };
    this.states = this.slices.map((slice) => (snapshot ? snapshot.states.get(slice.name) : slice.initial()));
    this.history = new RecentHistory(this.lastPlace.position, new KeyFilter(snapshot?.keyFilter.slice()));
  }

  get nextRevision(): number {
    return this.head.nextRevision;
  }

  get lastCommit(): Snapshot['lastCommit'] {
    return { revision: this.lastRevision, position: this.lastPlace.position };
  }

  state<State>(slice: Slice<State, never>): Immutable<State> {
    const state = this.states[this.slices.indexOf(slice)];
    if (state === undefined) throw new Error(`The ${slice.name} slice is not registered for ${this.stream}`);
    return state as Immutable<State>;
  }

  recall(key: string): readonly RecordedEvent[] {
    const events = this.history.recall(key);
    if (!events) throw new NotFetched(key);
    return events;
  }

  apply(commit: Commit, context: CommitContext, events: readonly DomainEvent[], place: Place): void {
    let revision = commit.revision;
    for (const event of events) {
      let index = 0;
      for (const slice of this.slices) slice.evolve(this.states[index++], event, context.at);
      const recorded = { event, revision: revision++, context };
      for (const key of keysOf(this.slices, event)) this.history.remember(key, recorded, place);
    }
    this.head = headAfter(commit);
    this.now = Math.max(this.now, context.at);
    this.lastRevision = commit.revision;
    this.lastPlace = place;
  }

  applyStored(stored: StoredCommit): void {
    if (!continues(this.head, stored)) throw brokenChain(this.stream, this.nextRevision);
    const { context, events } = parseCommit(stored);
    this.apply(stored, context, events, { position: stored.position });
  }

  snapshot(): Snapshot {
    return {
      head: this.head,
      lastCommit: this.lastCommit,
      now: this.now,
      states: new Map(this.slices.map(({ name }, index) => [name, this.states[index]])),
      keyFilter: this.history.filter.bits,
    };
  }
}
