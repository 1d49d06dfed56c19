import type { RecordedEvent } from './domain/decider.js';
import { checksumOf, type StreamKeys } from './stream-keys.js';

interface KeyEvents {
  events: RecordedEvent[];
  readonly checksum: number;
  /** Whether older events under this key have been looked for. */
  whole: boolean;
  /** The first revision of the newest commit among the events. */
  newest: number;
}

/** Past this, history is dropped even if the key index lags, and is found again by reading the log. */
const MAX_RECENT_KEYS = 20_000;
const MERELY_FETCHED = -1;
/** Stands in for an empty map, so that an idle stream holds none of its own. It is never written to. */
const NOTHING = new Map<string, KeyEvents>();

/** One stream's events by key: those of its last commits, and those just fetched. */
export class RecentHistory {
  /** The key index was last seen to hold every key of the commits before this revision. */
  indexedTo = 0;
  /** In the order of their newest events, so that forgetting stops at the first entry to keep. */
  private entries = NOTHING;
  private merelyFetched: string[] | undefined;

  constructor(
    /** Every keyed event of a commit that starts at or after this revision is here. */
    public keptFrom: number,
    readonly keys: StreamKeys,
  ) {}

  get size(): number {
    return this.entries.size;
  }

  /** Undefined when older events may exist, until `complete` has been called for the key. */
  recall(key: string): readonly RecordedEvent[] | undefined {
    const entry = this.entries.get(key);
    if (entry) return entry.whole ? entry.events : undefined;
    const checksum = checksumOf(key);
    // A new key is asked for again by other rules, and is then filed.
    return this.keys.mayHold(checksum) ? undefined : this.openFetched(key, checksum, []);
  }

  remember(key: string, event: RecordedEvent, commitRevision: number): void {
    const entry = this.entries.get(key);
    if (!entry) {
      const checksum = checksumOf(key);
      this.open(key, { events: [event], checksum, whole: !this.keys.mayHold(checksum), newest: commitRevision });
      this.keys.file(checksum, commitRevision);
      return;
    }
    entry.events.push(event);
    if (entry.newest === commitRevision) return;
    this.keys.file(entry.checksum, commitRevision);
    entry.newest = commitRevision;
    this.entries.delete(key);
    this.entries.set(key, entry);
  }

  /** `stored` is in order, and holds at least every event under the key in the commits before `keptFrom`. */
  complete(key: string, stored: RecordedEvent[]): void {
    const entry = this.entries.get(key);
    if (!entry) {
      this.openFetched(key, checksumOf(key), stored);
      return;
    }
    const oldestKept = entry.events[0]?.revision ?? Infinity;
    entry.events = [...stored.filter(({ revision }) => revision < oldestKept), ...entry.events];
    entry.whole = true;
  }

  /**
   * Drops the map rather than clearing it. A map in V8's old generation leaves its earlier hash tables there as it changes,
   * and they would keep its events alive until the next full collection.
   */
  forgetAll(): void {
    for (const { newest } of this.entries.values()) this.keptFrom = Math.max(this.keptFrom, newest + 1);
    this.entries = NOTHING;
    this.merelyFetched = undefined;
  }

  /** Forgets what the key index has. */
  trim(): void {
    for (const key of this.merelyFetched ?? []) {
      if (this.entries.get(key)?.newest === MERELY_FETCHED) this.entries.delete(key);
    }
    this.merelyFetched = undefined;
    if (this.indexedTo <= this.keptFrom && this.entries.size <= MAX_RECENT_KEYS) return;
    for (const [key, { newest }] of this.entries) {
      if (newest >= this.indexedTo && this.entries.size <= MAX_RECENT_KEYS) return;
      this.keptFrom = Math.max(this.keptFrom, newest + 1);
      this.entries.delete(key);
    }
  }

  private openFetched(key: string, checksum: number, events: RecordedEvent[]): RecordedEvent[] {
    this.open(key, { events, checksum, whole: true, newest: MERELY_FETCHED });
    (this.merelyFetched ??= []).push(key);
    return events;
  }

  private open(key: string, entry: KeyEvents): void {
    if (this.entries === NOTHING) this.entries = new Map();
    this.entries.set(key, entry);
  }
}
