import { Logger } from '@nestjs/common';
import { Batcher, type Database } from '#core/database';
import {
  continues,
  type EventLog,
  hashOf,
  type Head,
  headAfter,
  isInLog,
  LOG_START,
  type StoredCommit,
  streamPages,
} from '#core/event-log';
import { type Clock, MINUTE_MS } from '#core/time';
import { logDamaged } from './damage.js';
import type { RecordedEvent } from './domain/decider.js';
import { catchUp, EVEN_IF_DAMAGED, fold } from './folding.js';
import { type KeyMatches, type KeyIndex, type KeyQuery, NOT_INDEXED } from './key-index.js';
import { parseCommit } from './recorded-commit.js';
import { checksumOf } from './stream-keys.js';
import { keysOf, type Snapshot, type StreamState } from './stream-state.js';

const MAX_LOOKUPS_PER_QUERY = 500;
/** How long a check that the log holds the index's checkpoint stays good. Any restore takes far longer. */
const TRUST_MS = 250;
/** An index that is damaged again and again must not be rebuilt, or complained of, at every look-up. */
const AFTER_FAULT_MS = MINUTE_MS;

/** Fetches what a decision needs. Read models only ever save it from reading the log; they never decide. */
export class StreamLoader {
  /** How many look-ups the key index has failed, or has answered from incomplete rows. */
  indexFaults = 0;
  private readonly logger = new Logger(StreamLoader.name);
  private readonly reportedAt = { unreadable: -Infinity, incomplete: -Infinity };
  /** The key index's position when it was last asked, and the commit that the log confirmed there. */
  private indexed = { position: 0, hash: '', confirmedAt: -Infinity };
  private readonly snapshots: Batcher<string, Snapshot | undefined>;
  private readonly lookups: Batcher<KeyQuery, KeyMatches>;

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
    return fold(this.log, this.index.slices, stream, snapshot, EVEN_IF_DAMAGED);
  }

  async refresh(state: StreamState): Promise<StreamState> {
    return (await catchUp(this.log, state, EVEN_IF_DAMAGED)) ? state : this.load(state.stream);
  }

  /** Makes the keys recallable, or sets the state's `damage` if a commit that may hold one is altered or missing. */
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
      const { context, events } = parseCommit(stored);
      events.forEach((event, offset) => {
        for (const key of keysOf(state.slices, event))
          found.get(key)?.push({ event, revision: stored.revision + offset, context });
      });
    };
    // Later commits are in the history already. Another process's are not, but the append or the check of the head notices those.
    const forgotten = [...revisions].filter((revision) => revision < history.keptFrom);
    const readOne = async (revision: number): Promise<void> => {
      const [stored] = await this.log.read(stream, revision, 1);
      // No fold has checked the hash of a commit that lies before the snapshot.
      if (stored?.revision === revision && hashOf(stored) === stored.hash) collect(stored);
      else state.damage ??= logDamaged(stream, revision);
    };
    if (forgotten.length > 0) await Promise.all(forgotten.map(readOne));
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
  private async readGap(state: StreamState, indexedTo: number, collect: (commit: StoredCommit) => void): Promise<void> {
    const { stream, history } = state;
    const end = Math.min(history.keys.listedFrom, history.keptFrom);
    let head: Head | undefined;
    for await (const page of streamPages(this.log, stream, indexedTo, end - 1)) {
      for (const stored of page) {
        head ??= { nextRevision: indexedTo, hash: stored.previousHash };
        if (continues(head, stored)) collect(stored);
        else state.damage ??= logDamaged(stream, head.nextRevision);
        head = headAfter(stored);
      }
    }
    const reached = head?.nextRevision ?? indexedTo;
    if (reached < end) state.damage ??= logDamaged(stream, reached);
  }

  /** Whatever is wrong with the index, the answer is that it has nothing, and the log is read in its place. */
  private async lookUp(queries: KeyQuery[]): Promise<KeyMatches[]> {
    const hits = await this.index.find(this.db, queries).catch((error: unknown) => {
      if (this.noteFault('unreadable'))
        this.logger.error('The key index cannot be read, so the log is searched', error);
    });
    if (!hits) return queries.map(() => NOT_INDEXED);
    const { checkpoint, found, incomplete } = hits;
    if (incomplete.length > 0 && this.noteFault('incomplete')) {
      this.logger.error(`The key index is incomplete for ${incomplete.join(', ')}, so it is being rebuilt`);
      this.index.onIncomplete?.().catch((error: unknown) => this.logger.error('Could not reset the key index', error));
    }
    const now = this.clock.now();
    if (checkpoint?.hash !== this.indexed.hash || Math.abs(now - this.indexed.confirmedAt) > TRUST_MS) {
      const { position, hash } = checkpoint && (await isInLog(this.log, checkpoint)) ? checkpoint : LOG_START;
      this.indexed = { position, hash, confirmedAt: now };
    }
    return this.indexed.position > 0 ? found : found.map(() => NOT_INDEXED);
  }

  /** True when it is time to report this kind of fault again. */
  private noteFault(kind: keyof StreamLoader['reportedAt']): boolean {
    this.indexFaults++;
    const now = this.clock.now();
    if (Math.abs(now - this.reportedAt[kind]) < AFTER_FAULT_MS) return false;
    this.reportedAt[kind] = now;
    return true;
  }
}
