import { Batcher, type Database } from '#database';
import { type EventLog, hashOf, type StoredCommit } from '#event-log';
import type { Clock } from '#time';
import type { RecordedEvent } from './domain/decider.js';
import { catchUp, fold } from './folding.js';
import type { KeyIndex, KeyQuery } from './key-index.js';
import { isInLog, START } from './projections/checkpoints.js';
import { parseCommit } from './recorded-commit.js';
import { brokenChain, keysOf, type Snapshot, type StreamState } from './stream-state.js';

const MAX_LOOKUPS_PER_QUERY = 500;
const GAP_WINDOW_EVENTS = 256;
/** How long the log's word that it holds the index's checkpoint is taken: far less than any restore takes. */
const TRUST_MS = 250;

interface Found {
  readonly goodTo: number;
  readonly revisions: readonly number[];
}

/** Fetches what a decision needs. Read models only ever save it from reading the log; they never decide. */
export class StreamLoader {
  /** The key index's position when it was last asked, and the commit that the log confirmed there. */
  private indexed = { position: 0, hash: '', confirmedAt: -Infinity };
  private readonly snapshots: Batcher<string, Snapshot | undefined>;
  private readonly lookups: Batcher<KeyQuery, Found>;

  constructor(
    private readonly log: EventLog,
    private readonly index: KeyIndex,
    private readonly db: Database,
    private readonly clock: Clock,
  ) {
    this.snapshots = new Batcher((streams) => index.snapshots(db, streams), MAX_LOOKUPS_PER_QUERY);
    this.lookups = new Batcher((queries) => this.lookUp(queries), MAX_LOOKUPS_PER_QUERY);
  }

  get indexedPosition(): number {
    return this.indexed.position;
  }

  async load(stream: string): Promise<StreamState> {
    // A freeze needs no key, so it must not fail for want of a database that only saves time.
    const snapshot = await this.snapshots.add(stream).catch(() => undefined);
    return fold(this.log, this.index.slices, stream, snapshot);
  }

  async refresh(state: StreamState): Promise<StreamState> {
    return (await catchUp(this.log, state)) ? state : this.load(state.stream);
  }

  /** Makes the keys recallable. */
  async fetch(state: StreamState, keys: readonly string[]): Promise<void> {
    const { goodTo, revisions } = await this.lookups.add({ stream: state.stream, keys });
    const found = new Map(keys.map((key): [string, RecordedEvent[]] => [key, []]));
    const collect = (stored: StoredCommit): void => {
      // Anything newer than the state is another process's. The append, or the check of the head, will notice it.
      if (stored.revision >= state.nextRevision) return;
      // Behind a snapshot, no fold has checked it.
      if (hashOf(stored) !== stored.hash) throw brokenChain(state.stream, stored.revision);
      const { context, events } = parseCommit(stored);
      events.forEach((event, offset) => {
        for (const key of keysOf(state.slices, event))
          found.get(key)?.push({ event, revision: stored.revision + offset, context });
      });
    };
    if (revisions.length > 0) {
      const reads = [...new Set(revisions)].map((revision) => this.log.read(state.stream, revision, 1));
      (await Promise.all(reads)).flat().forEach(collect);
    }
    if (goodTo < state.history.forgottenPosition) await this.readGap(state, goodTo, collect);
    for (const [key, events] of found)
      state.history.complete(
        key,
        events.sort((a, b) => a.revision - b.revision),
      );
  }

  /** Reads, newest window first, the commits that the state has forgotten and the index has not reached. */
  private async readGap(
    state: StreamState,
    indexedPosition: number,
    collect: (commit: StoredCommit) => void,
  ): Promise<void> {
    for (let end = state.nextRevision; end > 0; end -= GAP_WINDOW_EVENTS) {
      const from = Math.max(0, end - GAP_WINDOW_EVENTS);
      const window = (await this.log.read(state.stream, from, end - from)).filter(({ revision }) => revision < end);
      const gap = window.filter(({ position }) => position > indexedPosition);
      gap.filter(({ position }) => position <= state.history.forgottenPosition).forEach(collect);
      if (gap.length < window.length) return;
    }
  }

  private async lookUp(queries: KeyQuery[]): Promise<Found[]> {
    const { mark, revisions } = await this.index.find(this.db, queries);
    const now = this.clock.now();
    if (mark?.hash !== this.indexed.hash || now - this.indexed.confirmedAt > TRUST_MS) {
      const { position, hash } = mark && (await isInLog(this.log, mark)) ? mark : START;
      this.indexed = { position, hash, confirmedAt: now };
    }
    const goodTo = this.indexed.position;
    return revisions.map((hits) => ({ goodTo, revisions: goodTo > 0 ? hits : [] }));
  }
}
