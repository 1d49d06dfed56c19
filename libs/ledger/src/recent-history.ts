import type { RecordedEvent } from './domain/decider.js';
import type { KeyFilter } from './key-filter.js';

/** A commit's place in the global order: infinite until its append has landed. */
export interface Place {
  position: number;
}

interface Entry {
  events: RecordedEvent[];
  /** Whether older events under this key have been looked for. */
  whole: boolean;
  newest: Place;
}

/** Past this, history is dropped even if the key index lags, and is found again by reading the log. */
const MAX_RECENT_KEYS = 20_000;
const LONG_AGO: Place = { position: 0 };
/** Shared, and never written to. */
const NOTHING = new Map<string, Entry>();
const NO_EVENTS: readonly RecordedEvent[] = [];

/** One stream's events by key: those that the key index may not have yet, and those just fetched from it. */
export class RecentHistory {
  /** In the order of their newest events, so that forgetting stops at the first entry to keep. */
  private entries = NOTHING;
  private readonly merelyFetched: string[] = [];

  constructor(
    /** Every keyed event of a commit after this position is here. */
    public forgottenPosition: number,
    readonly filter: KeyFilter,
  ) {}

  get size(): number {
    return this.entries.size;
  }

  /** Undefined when older events may exist, until `complete` has been called for the key. */
  recall(key: string): readonly RecordedEvent[] | undefined {
    const entry = this.entries.get(key);
    if (!entry) return this.filter.mayHold(key) ? undefined : NO_EVENTS;
    return entry.whole ? entry.events : undefined;
  }

  remember(key: string, event: RecordedEvent, place: Place): void {
    const entry = this.entries.get(key);
    if (!entry) {
      this.open(key, { events: [event], whole: !this.filter.add(key), newest: place });
      return;
    }
    entry.events.push(event);
    if (entry.newest === place) return;
    // An entry that was merely fetched has not been through the filter.
    if (entry.newest === LONG_AGO) this.filter.add(key);
    entry.newest = place;
    this.entries.delete(key);
    this.entries.set(key, entry);
  }

  /** `stored` is in order, and holds at least every event under the key up to `forgottenPosition`. */
  complete(key: string, stored: RecordedEvent[]): void {
    const entry = this.entries.get(key);
    if (!entry) {
      this.open(key, { events: stored, whole: true, newest: LONG_AGO });
      this.merelyFetched.push(key);
      return;
    }
    const oldestKept = entry.events[0]?.revision ?? Infinity;
    entry.events = [...stored.filter(({ revision }) => revision < oldestKept), ...entry.events];
    entry.whole = true;
  }

  /**
   * Lets go of the map too. One that has grown old leaves old tables behind as it changes, and until the next full collection
   * they keep alive every event that it held.
   */
  forgetAll(): void {
    for (const { newest } of this.entries.values())
      this.forgottenPosition = Math.max(this.forgottenPosition, newest.position);
    this.entries = NOTHING;
    this.merelyFetched.length = 0;
  }

  forgetUpTo(indexedPosition: number): void {
    for (const key of this.merelyFetched.splice(0)) {
      if (this.entries.get(key)?.newest === LONG_AGO) this.entries.delete(key);
    }
    for (const [key, { newest }] of this.entries) {
      if (newest.position > indexedPosition && this.entries.size <= MAX_RECENT_KEYS) return;
      this.forgottenPosition = Math.max(this.forgottenPosition, newest.position);
      this.entries.delete(key);
    }
  }

  private open(key: string, entry: Entry): void {
    if (this.entries === NOTHING) this.entries = new Map();
    this.entries.set(key, entry);
  }
}
