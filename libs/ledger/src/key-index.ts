import { deserialize, serialize } from 'node:v8';
import { sql } from 'kysely';
import { LRUCache } from 'lru-cache';
import { type Database, isOutage, type Migrations } from '#database';
import type { Commit, EventLog } from '#event-log';
import type { Slice } from './domain/slice.js';
import { fold } from './folding.js';
import type { Mark } from './projections/checkpoints.js';
import type { Projection } from './projections/projection.js';
import type { RecordedCommit } from './recorded-commit.js';
import type { KeySpan } from './stream-keys.js';
import { isSnapshotDue, type Snapshot, type StreamState } from './stream-state.js';

/** Raise it when `Snapshot`, a key's checksum or the key filter changes. */
const SNAPSHOT_FORMAT = 1;
/** Several seconds of offers at full load. */
const MAX_OFFERED_BYTES = 4 * 2 ** 20;

interface Tables {
  key_index: { stream: string; key: number; revision: number };
  /** The index has the keys of every commit before `next_revision`. */
  snapshots: { stream: string; version: string; next_revision: number; state: Uint8Array };
}

/** A snapshot, and the keys since an earlier one. */
interface Advance {
  readonly spans: readonly KeySpan[];
  readonly state: Uint8Array;
}

/** What the process that decided a commit passes on, so that the index need not fold the stream again. */
export interface Offer extends Advance {
  /** Of the commit. It covers the stream's whole past, so an offer for a commit that never landed is never used. */
  readonly hash: string;
}

export interface KeyQuery {
  readonly stream: string;
  readonly checksums: readonly number[];
}

export interface Found {
  /** The stream's commits before this revision were searched. */
  readonly goodTo: number;
  /** The first revisions of those that may hold the keys. */
  readonly revisions: readonly number[];
}

export const NOT_INDEXED: Found = { goodTo: 0, revisions: [] };

export interface KeyHits {
  /** How far the index had got. Absent when it was built for other slices. */
  readonly mark: Mark | undefined;
  /** For each query. */
  readonly found: Found[];
}

const migrations: Migrations = {
  async '001-keys-and-snapshots'(db) {
    await db.schema
      .createTable('key_index')
      .addColumn('stream', 'text')
      .addColumn('key', db.integer)
      .addColumn('revision', db.integer)
      .addPrimaryKeyConstraint('key_index_pk', ['stream', 'key', 'revision'])
      .modifyEnd(db.clustered)
      .execute();
    await db.schema
      .createTable('snapshots')
      .addColumn('stream', 'text', (column) => column.primaryKey())
      .addColumn('version', 'text')
      .addColumn('next_revision', db.integer)
      .addColumn('state', db.binary)
      .execute();
  },
};

/**
 * The idempotency read model: (stream, key) → commits. A stream's keys are written together, with its snapshot, since
 * each would otherwise cost a page of its own.
 */
export class KeyIndex implements Projection {
  readonly name = 'idempotency';
  readonly tables = ['key_index', 'snapshots'];
  readonly migrations = migrations;
  readonly version: string;
  /** Set where this process also runs the projections. It leads to `accept` on their thread. */
  onOffer: ((offer: Offer) => void) | undefined;
  private readonly offers = new LRUCache<string, Offer>({
    maxSize: MAX_OFFERED_BYTES,
    sizeCalculation: ({ state }) => state.length,
  });

  constructor(
    readonly slices: readonly Slice[],
    private readonly log: EventLog,
  ) {
    this.version = [SNAPSHOT_FORMAT, ...slices.map(({ name, version }) => `${name}.${version}`)].join(' ');
  }

  offer(state: StreamState, span: KeySpan): void {
    this.onOffer?.({ hash: state.head.hash, spans: [span], state: serialize(state.snapshot()) });
  }

  accept(offer: Offer): void {
    this.offers.set(offer.hash, offer);
  }

  async apply(db: Database, commits: readonly RecordedCommit[]): Promise<void> {
    const due = new Map<string, Commit[]>();
    for (const { stored } of commits)
      if (isSnapshotDue(stored)) due.set(stored.stream, [...(due.get(stored.stream) ?? []), stored]);
    if (due.size === 0) return;
    const indexedTo = new Map(
      (await this.rowsOf(db, [...due.keys()], 'next_revision')).map((row) => [row.stream, row.next_revision]),
    );
    const keys: Tables['key_index'][] = [];
    for (const [stream, own] of due) {
      const last = own.at(-1);
      const advance = last && (this.offered(own, indexedTo.get(stream) ?? 0) ?? (await this.folded(db, last)));
      if (!advance) continue;
      for (const { checksums, revisions } of advance.spans)
        checksums.forEach((key, index) => keys.push({ stream, key, revision: revisions[index] ?? 0 }));
      const row = { version: this.version, next_revision: last.revision + last.eventCount, state: advance.state };
      await db
        .tables<Tables>()
        .insertInto('snapshots')
        .values({ stream, ...row })
        .onConflict((conflict) => conflict.column('stream').doUpdateSet(row))
        .execute();
    }
    // A stream that was folded from its start brings its old keys again.
    await db.insertMany('key_index', keys, { key: ['stream', 'key', 'revision'] });
  }

  /** One statement, so that the mark describes exactly the rows that were searched. */
  async find(db: Database, queries: readonly KeyQuery[]): Promise<KeyHits> {
    const wanted = queries.flatMap(({ stream, checksums }, query) => checksums.map((key) => [query, stream, key]));
    const { rows } = await sql<Mark & { query: number | null; good_to: number; hit: number | null }>`
      select position, stream, checkpoints.revision, hash, hits.query, hits.good_to, hits.hit
      from checkpoints left join (
        select list.c0 as query, next_revision as good_to, key_index.revision as hit
        from ${db.list(['integer', 'text', 'integer'], wanted)} cross join snapshots
        left join key_index on key_index.stream = list.c1 and key_index.key = list.c2
        where snapshots.stream = list.c1
      ) as hits on true
      where name = ${this.name} and version = ${this.version}`.execute(db.tables());
    const found = queries.map(() => ({ goodTo: 0, revisions: [] as number[] }));
    for (const { query, good_to, hit } of rows) {
      const own = found[query ?? -1];
      if (!own) continue;
      own.goodTo = good_to;
      if (hit !== null) own.revisions.push(hit);
    }
    return { mark: rows[0], found };
  }

  async snapshots(db: Database, streams: readonly string[]): Promise<(Snapshot | undefined)[]> {
    const found = new Map((await this.rowsOf(db, streams, 'state')).map(({ stream, state }) => [stream, state]));
    return streams.map((stream) => readSnapshot(found.get(stream)));
  }

  private async rowsOf<Column extends keyof Tables['snapshots']>(
    db: Database,
    streams: readonly string[],
    column: Column,
  ): Promise<Pick<Tables['snapshots'], 'stream' | Column>[]> {
    const list = db.list(
      ['text'],
      streams.map((stream) => [stream]),
    );
    const { rows } = await sql<Pick<Tables['snapshots'], 'stream' | Column>>`
      select stream, ${sql.ref(column)} from ${list} cross join snapshots
      where stream = list.c0 and version = ${this.version}`.execute(db.tables());
    return rows;
  }

  /** Undefined unless every commit has its offer, and they follow on from what the index has. */
  private offered(due: readonly Commit[], indexedTo: number): Advance | undefined {
    const offers = due.flatMap(({ hash }) => this.offers.get(hash) ?? []);
    for (const { hash } of offers) this.offers.delete(hash);
    const spans = offers.flatMap((offer) => offer.spans);
    const last = offers[due.length - 1];
    return last && spans[0]?.fromRevision === indexedTo ? { spans, state: last.state } : undefined;
  }

  private async folded(db: Database, { stream, revision, hash }: Commit): Promise<Advance | undefined> {
    const [previous] = await this.snapshots(db, [stream]);
    const spans: KeySpan[] = [];
    const folding = { through: revision, onSpan: (span: KeySpan): unknown => spans.push(span) };
    const state = await fold(this.log, this.slices, stream, previous, folding).catch((error: unknown) => {
      // A stream that cannot be folded fails its own commands. It must not stop the index for everyone else.
      if (isOutage(error)) throw error;
    });
    return state?.head.hash === hash ? { spans, state: serialize(state.snapshot()) } : undefined;
  }
}

function readSnapshot(bytes: Uint8Array | undefined): Snapshot | undefined {
  try {
    return bytes && (deserialize(bytes) as Snapshot);
  } catch {
    // Written by a newer Node. Snapshots are disposable.
    return undefined;
  }
}
