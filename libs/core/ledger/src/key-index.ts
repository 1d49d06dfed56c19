import { deserialize, serialize } from 'node:v8';
import { crc32 } from 'node:zlib';
import { Logger } from '@nestjs/common';
import { sql } from 'kysely';
import { LRUCache } from 'lru-cache';
import { type Database, isOutage, type Migrations } from '#core/database';
import type { Commit, CommitRef, EventLog } from '#core/event-log';
import type { Slice } from './domain/slice.js';
import { fold } from './folding.js';
import { isSameSum, type KeyRow, KeySums, LOWEST_KEY, REVISION_WEIGHT, SUM_BYTES } from './key-sums.js';
import type { RecordedCommit } from './recorded-commit.js';
import type { KeySpan } from './stream-keys.js';
import { isSnapshotDue, type Snapshot, type StreamState } from './stream-state.js';

/** Raise it when `Snapshot`, a key's checksum, the key filter or the key sums change. */
const SNAPSHOT_FORMAT = 2;
const CHECKSUM_BYTES = 4;
const MAX_LISTED_UNFOLDABLE = 1_000;
/** Several seconds of offers at full load. */
const MAX_OFFERED_BYTES = 4 * 2 ** 20;

interface Tables {
  key_index: { stream: string } & KeyRow;
  snapshots: { stream: string; version: string; state: Uint8Array; bucket_width: number } & Coverage;
  /** The streams whose last snapshot could not be made. */
  unfoldable_streams: { stream: string };
}

/** The index was given the keys of every commit before `next_revision`. See `KeySums` for the others. */
interface Coverage {
  next_revision: number;
  key_rows: number;
  key_sums: Uint8Array;
}

/** A row of a look-up has either a commit that may hold a key, or the two sums of the key's bucket. */
interface LookupRow extends CommitRef {
  query: number | null;
  good_to: number;
  hit: number | null;
  recorded: Uint8Array | null;
  counted: number | null;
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
  readonly mark: CommitRef | undefined;
  /** For each query. */
  readonly found: Found[];
  /** The streams whose rows are not those that were written. Nothing is found for them. */
  readonly incomplete: readonly string[];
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
  async '002-key-sums'(db) {
    await db.schema.alterTable('snapshots').addColumn('key_rows', db.integer).execute();
    await db.schema.alterTable('snapshots').addColumn('bucket_width', db.integer).execute();
    await db.schema.alterTable('snapshots').addColumn('key_sums', db.binary).execute();
    await db.schema
      .createTable('unfoldable_streams')
      .addColumn('stream', 'text', (column) => column.primaryKey())
      .execute();
  },
};

/**
 * The idempotency read model: (stream, key) → commits. A stream's keys are written together, with its snapshot, since
 * each would otherwise cost a page of its own.
 */
export class KeyIndex {
  readonly name = 'idempotency';
  readonly tables = ['key_index', 'snapshots', 'unfoldable_streams'];
  readonly migrations = migrations;
  readonly version: string;
  /** Set where this process also runs the projections. It leads to `accept` on their thread. */
  onOffer: ((offer: Offer) => void) | undefined;
  /** Told when a look-up has found rows missing or altered. It leads to a rebuild. */
  onIncomplete: (() => Promise<void>) | undefined;
  private readonly logger = new Logger(KeyIndex.name);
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
    this.onOffer?.({ hash: state.head.hash, spans: [span], state: writeSnapshot(state) });
  }

  accept(offer: Offer): void {
    this.offers.set(offer.hash, offer);
  }

  async apply(db: Database, commits: readonly RecordedCommit[]): Promise<void> {
    const due = new Map<string, Commit[]>();
    for (const { stored } of commits)
      if (isSnapshotDue(stored)) due.set(stored.stream, [...(due.get(stored.stream) ?? []), stored]);
    if (due.size === 0) return;
    const held = await this.rowsOf(db, [...due.keys()], ['next_revision', 'key_rows', 'key_sums']);
    const keys: Tables['key_index'][] = [];
    for (const [stream, own] of due) {
      const [last, before] = [own.at(-1), held.get(stream)];
      const advance = last && (this.offered(own, before?.next_revision ?? 0) ?? (await this.folded(db, last)));
      if (!advance) continue;
      const added = advance.spans.flatMap(rowsOfSpan);
      for (const { key, revision } of added) keys.push({ stream, key, revision });
      const isWhole = !before || advance.spans[0]?.fromRevision === 0;
      const sums = isWhole ? KeySums.of(added) : await sumsAfter(db, stream, before, added);
      const row = {
        version: this.version,
        next_revision: last.revision + last.eventCount,
        state: advance.state,
        key_rows: sums.rows,
        bucket_width: sums.bucketWidth,
        key_sums: sums.bytes,
      };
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

  /** One statement, so that the mark and the sums describe exactly the rows that were searched. */
  async find(db: Database, queries: readonly KeyQuery[]): Promise<KeyHits> {
    const list = db.list(
      ['integer', 'text', 'integer'],
      queries.flatMap(({ stream, checksums }, query) => checksums.map((key) => [query, stream, key])),
    );
    const isOwn = sql`snapshots.stream = list.c1 and snapshots.version = ${this.version}`;
    const isCovered = sql`key_index.stream = list.c1 and key_index.revision < next_revision`;
    const bucket = sql`((list.c2 + ${sql.lit(-LOWEST_KEY)}) / bucket_width)`;
    const firstKey = sql`(${bucket} * bucket_width - ${sql.lit(-LOWEST_KEY)})`;
    const { rows } = await sql<LookupRow>`
      select position, stream, checkpoints.revision, hash, query, good_to, hit, recorded, counted
      from checkpoints left join (
        select list.c0 as query, next_revision as good_to, null as hit,
          substr(key_sums, cast(${bucket} * ${sql.lit(SUM_BYTES)} + 1 as integer), ${sql.lit(SUM_BYTES)}) as recorded,
          (select cast(sum(key + key_index.revision * ${sql.lit(REVISION_WEIGHT)} + 1) % ${sql.lit(2 ** 32)} as bigint)
            from key_index where ${isCovered} and key >= ${firstKey} and key < ${firstKey} + bucket_width) as counted
        from ${list} cross join snapshots where ${isOwn}
        union all
        select list.c0, next_revision, key_index.revision, null, null
        from ${list} cross join snapshots cross join key_index where ${isOwn} and ${isCovered} and key = list.c2
      ) as hits on true
      where name = ${this.name} and version = ${this.version}`.execute(db.tables());
    const found = queries.map(({ stream }) => ({ stream, goodTo: 0, revisions: [] as number[], isWhole: true }));
    for (const { query, good_to, hit, recorded, counted } of rows) {
      const own = found[query ?? -1];
      if (!own) continue;
      own.goodTo = good_to;
      if (hit === null) own.isWhole &&= isSameSum(recorded, counted);
      else own.revisions.push(hit);
    }
    return {
      mark: rows[0],
      found: found.map((own) => (own.isWhole ? own : NOT_INDEXED)),
      incomplete: found.filter(({ isWhole }) => !isWhole).map(({ stream }) => stream),
    };
  }

  async snapshots(db: Database, streams: readonly string[]): Promise<(Snapshot | undefined)[]> {
    const found = await this.rowsOf(db, streams, ['state']);
    return streams.map((stream) => readSnapshot(found.get(stream)?.state));
  }

  async unfoldableStreams(db: Database): Promise<string[]> {
    const listed = db.tables<Tables>().selectFrom('unfoldable_streams').select('stream').limit(MAX_LISTED_UNFOLDABLE);
    return (await listed.execute()).map(({ stream }) => stream);
  }

  private async rowsOf<Column extends keyof Tables['snapshots']>(
    db: Database,
    streams: readonly string[],
    columns: readonly Column[],
  ): Promise<Map<string, Pick<Tables['snapshots'], Column>>> {
    const list = db.textList(streams);
    const { rows } = await sql<Pick<Tables['snapshots'], 'stream' | Column>>`
      select stream, ${sql.join(columns.map((column) => sql.ref(column)))} from ${list} cross join snapshots
      where stream = list.c0 and version = ${this.version}`.execute(db.tables());
    return new Map(rows.map((row) => [row.stream, row]));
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
    let state: StreamState;
    try {
      state = await fold(this.log, this.slices, stream, previous, folding);
    } catch (error) {
      if (isOutage(error)) throw error;
      // One stream must not stop the index for everyone else. Its next snapshot tries again.
      this.logger.error(`The key index has left out ${stream}, which cannot be folded`, error);
      await db.insertMany('unfoldable_streams', [{ stream }], { key: ['stream'] });
      return undefined;
    }
    await db.tables<Tables>().deleteFrom('unfoldable_streams').where('stream', '=', stream).execute();
    // Otherwise the log has been restored since the batch was read, and the runner is about to rebuild the index.
    return state.head.hash === hash ? { spans, state: writeSnapshot(state) } : undefined;
  }
}

/** Two keys of one commit can share a checksum, and then share a row. */
function rowsOfSpan({ checksums, revisions }: KeySpan): KeyRow[] {
  const rows = checksums.map((key, index) => ({ key, revision: revisions[index] ?? 0 }));
  return [...new Map(rows.map((row) => [`${row.key} ${row.revision}`, row])).values()];
}

/** Crowded buckets are split, from the stored rows, but only if those still add up: new sums must never bless a loss. */
async function sumsAfter(db: Database, stream: string, before: Coverage, added: readonly KeyRow[]): Promise<KeySums> {
  const sums = new KeySums(Buffer.from(before.key_sums), before.key_rows);
  if (!sums.isCrowded) return sums.add(added);
  const stored = await db
    .tables<Tables>()
    .selectFrom('key_index')
    .select(['key', 'revision'])
    .where('stream', '=', stream)
    .where('revision', '<', before.next_revision)
    .execute();
  return sums.areOf(stored) ? KeySums.of([...stored, ...added]) : sums.add(added);
}

function writeSnapshot(state: StreamState): Uint8Array {
  const body = serialize(state.snapshot());
  const bytes = Buffer.concat([Buffer.alloc(CHECKSUM_BYTES), body]);
  bytes.writeUInt32BE(crc32(body));
  return bytes;
}

/** Undefined for one that is damaged, or that a newer Node wrote. The stream is then folded from its start. */
function readSnapshot(bytes: Uint8Array | undefined): Snapshot | undefined {
  if (!bytes) return undefined;
  try {
    const body = bytes.subarray(CHECKSUM_BYTES);
    const isIntact = Buffer.from(bytes.subarray(0, CHECKSUM_BYTES)).readUInt32BE() === crc32(body);
    return isIntact ? (deserialize(body) as Snapshot) : undefined;
  } catch {
    return undefined;
  }
}
