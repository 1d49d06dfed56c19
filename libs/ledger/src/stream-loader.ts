import { Batcher, type Database } from '#database';
import { type EventLog, hashOf, type StoredCommit, streamPages } from '#event-log';
import type { Clock } from '#time';
import type { RecordedEvent } from './domain/decider.js';
import { catchUp, fold } from './folding.js';
import { type Found, type KeyIndex, type KeyQuery, NOT_INDEXED } from './key-index.js';
import { isInLog, START } from './projections/checkpoints.js';
import { parseCommit } from './recorded-commit.js';
import { checksumOf } from './stream-keys.js';
import { brokenChain, keysOf, type Snapshot, type StreamState } from './stream-state.js';

const MAX_LOOKUPS_PER_QUERY = 500;
/** How long the log's word that it holds the index's checkpoint is taken: far less than any restore takes. */
const TRUST_MS = 250;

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
    const { stream, history } = state;
    const all = keys.map(checksumOf);
    const checksums = all.filter((checksum) => history.keys.mayBeOlder(checksum));
    const indexed = checksums.length > 0 ? await this.lookups.add({ stream, checksums }) : undefined;
    const revisions = new Set([
      ...(indexed?.revisions ?? []),
      ...all.flatMap((checksum) => history.keys.listed(checksum)),
    ]);
    const found = new Map(keys.map((key): [string, RecordedEvent[]] => [key, []]));
    const collect = (stored: StoredCommit): void => {
      // Behind a snapshot, no fold has checked it.
      if (hashOf(stored) !== stored.hash) throw brokenChain(stream, stored.revision);
      const { context, events } = parseCommit(stored);
      events.forEach((event, offset) => {
        for (const key of keysOf(state.slices, event))
          found.get(key)?.push({ event, revision: stored.revision + offset, context });
      });
    };
    // The history has what is later, but for another process's commits, which the append or the check of the head will notice.
    const forgotten = [...revisions].filter((revision) => revision < history.keptFrom);
    if (forgotten.length > 0)
      (await Promise.all(forgotten.map((revision) => this.log.read(stream, revision, 1)))).flat().forEach(collect);
    if (indexed) {
      history.indexedTo = indexed.goodTo;
      await this.readGap(state, indexed.goodTo, collect);
    }
    for (const [key, events] of found)
      history.complete(
        key,
        events.sort((a, b) => a.revision - b.revision),
      );
  }

  /** Reads the commits whose keys the state has forgotten, and the index has not reached. */
  private async readGap(
    { stream, history }: StreamState,
    indexedTo: number,
    collect: (commit: StoredCommit) => void,
  ): Promise<void> {
    const end = Math.min(history.keys.listedFrom, history.keptFrom);
    for await (const page of streamPages(this.log, stream, indexedTo, end - 1)) page.forEach(collect);
  }

  private async lookUp(queries: KeyQuery[]): Promise<Found[]> {
    const { mark, found } = await this.index.find(this.db, queries);
    const now = this.clock.now();
    if (mark?.hash !== this.indexed.hash || now - this.indexed.confirmedAt > TRUST_MS) {
      const { position, hash } = mark && (await isInLog(this.log, mark)) ? mark : START;
      this.indexed = { position, hash, confirmedAt: now };
    }
    return this.indexed.position > 0 ? found : found.map(() => NOT_INDEXED);
  }
}
