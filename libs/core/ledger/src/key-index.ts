import { deserialize, serialize } from 'node:v8';
import { crc32 } from 'node:zlib';
import { Logger } from '@nestjs/common';
import { sql } from 'kysely';
import { type Database, isOutage, type Migrations } from '#core/database';
import { type CommitRef, type EventLog, isArchiveFault } from '#core/event-log';
import type { Slice } from './domain/slice.js';
import { fold } from './folding.js';
import { isSameSum, type KeyRow, KeySums, LOWEST_KEY, REVISION_WEIGHT, SUM_BYTES } from './key-sums.js';
import type { RecordedCommit } from './recorded-commit.js';
import { SliceVersions, SNAPSHOT_FORMAT } from './slice-versions.js';
import type { KeySpan } from './stream-keys.js';
import { isSnapshotDue, type Snapshot, SNAPSHOT_EVERY, type StreamState } from './stream-state.js';

const CHECKSUM_BYTES = 4;
const MAX_LISTED_UNFOLDABLE = 1_000;
const SNAPSHOT_COLUMNS = ['version', 'keys_version', 'next_revision', 'state', 'key_rows', 'bucket_width', 'key_sums'];

interface Tables {
  key_index: { stream: string } & KeyRow;
  snapshots: SnapshotRow;
  /** The streams whose last snapshot could not be made. */
  unfoldable_streams: { stream: string };
}

/** The index was given the keys of every commit before `next_revision`. See `KeySums` for the others. */
interface Coverage {
  next_revision: number;
  key_rows: number;
  key_sums: Uint8Array;
}

/** `version` and `keys_version` are the stream's `StreamVersions` when the row was written. */
interface SnapshotRow extends Coverage {
  stream: string;
  version: string;
  keys_version: string;
  state: Uint8Array;
  bucket_width: number;
}

/** A row of a look-up has either a commit that may hold a key, or the two sums of the key's bucket. */
interface LookupRow extends CommitRef {
  query: number | null;
  good_to: number;
  hit: number | null;
  recorded: Uint8Array | null;
  counted: number | null;
}

/** Where a stream's next snapshot ends. */
interface SnapshotTarget {
  /** A revision within its last commit. */
  readonly through: number;
  /** Of that commit. Absent when an outdated snapshot is only being made again. */
  readonly hash?: string;
}

export interface KeyQuery {
  readonly stream: string;
  readonly checksums: readonly number[];
}

export interface KeyMatches {
  /** The stream's commits before this revision were searched. */
  readonly goodTo: number;
  /** The first revisions of those that may hold the keys. */
  readonly revisions: readonly number[];
}

export const NOT_INDEXED: KeyMatches = { goodTo: 0, revisions: [] };

export interface KeyHits {
  /** The last commit that the index had seen. Absent when it was built in another format. */
  readonly checkpoint: CommitRef | undefined;
  /** For each query. */
  readonly found: KeyMatches[];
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
  '003-keys-version': (db) => db.schema.alterTable('snapshots').addColumn('keys_version', 'text').execute(),
};

/**
 * The idempotency read model: (stream, key) → commits. A stream's keys are written together, with its snapshot, since
 * each would otherwise cost a page of its own. It is run as a `Projection`, whose runner keeps its row in `checkpoints`.
 */
export class KeyIndex {
  readonly name = 'idempotency';
  readonly tables = ['key_index', 'snapshots', 'unfoldable_streams'];
  readonly migrations = migrations;
  readonly version = String(SNAPSHOT_FORMAT);
  readonly versions: SliceVersions;
  /** Told when a look-up has found rows missing or altered. It leads to a rebuild. */
  onIncomplete: (() => Promise<void>) | undefined;
  private readonly logger = new Logger(KeyIndex.name);

  constructor(
    readonly slices: readonly Slice[],
    private readonly log: EventLog,
  ) {
    this.versions = new SliceVersions(slices);
  }

  async apply(db: Database, commits: readonly RecordedCommit[]): Promise<void> {
    const targets = await this.targetsOf(db, commits);
    const held = await this.currentRows(db, [...targets.keys()], ['state', 'next_revision', 'key_rows', 'key_sums']);
    const [snapshots, keys, refolded]: [SnapshotRow[], Tables['key_index'][], string[]] = [[], [], []];
    for (const [stream, target] of targets) {
      const before = held.get(stream);
      const folded = await this.foldTo(db, stream, target, readSnapshot(before?.state));
      if (!folded) continue;
      const added = folded.spans.flatMap(rowsOfSpan);
      for (const { key, revision } of added) keys.push({ stream, key, revision });
      const isFromStart = !before || folded.spans[0]?.fromRevision === 0;
      if (isFromStart) refolded.push(stream);
      const sums = isFromStart ? KeySums.of(added) : await sumsAfter(db, stream, before, added);
      const versions = this.versions.of(stream);
      snapshots.push({
        stream,
        version: versions.state,
        keys_version: versions.keys,
        next_revision: folded.state.nextRevision,
        state: writeSnapshot(folded.state),
        key_rows: sums.rows,
        bucket_width: sums.bucketWidth,
        key_sums: sums.bytes,
      });
    }
    if (snapshots.length === 0) return;
    const written = db.textList(snapshots.map(({ stream }) => stream));
    await sql`delete from unfoldable_streams where stream in (select c0 from ${written})`.execute(db.tables());
    // Rows that other versions of the slices filed would not add up to the new sums.
    if (refolded.length > 0)
      await sql`delete from key_index where stream in (select c0 from ${db.textList(refolded)})`.execute(db.tables());
    await db.insertMany('key_index', keys, { key: ['stream', 'key', 'revision'] });
    await db.insertMany('snapshots', snapshots, { key: ['stream'], replace: SNAPSHOT_COLUMNS });
  }

  /** One statement, so that the checkpoint and the sums describe exactly the rows that were searched. */
  async find(db: Database, queries: readonly KeyQuery[]): Promise<KeyHits> {
    const list = db.list(
      ['integer', 'text', 'integer', 'text'],
      queries.flatMap(({ stream, checksums }, query) =>
        checksums.map((key) => [query, stream, key, this.versions.of(stream).keys]),
      ),
    );
    const isOwn = sql`snapshots.stream = list.c1 and snapshots.keys_version = list.c3`;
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
      checkpoint: rows[0],
      found: found.map((own) => (own.isWhole ? own : NOT_INDEXED)),
      incomplete: found.filter(({ isWhole }) => !isWhole).map(({ stream }) => stream),
    };
  }

  async snapshots(db: Database, streams: readonly string[]): Promise<(Snapshot | undefined)[]> {
    const found = await this.currentRows(db, streams, ['state']);
    return streams.map((stream) => readSnapshot(found.get(stream)?.state));
  }

  async unfoldableStreams(db: Database): Promise<string[]> {
    const listed = db.tables<Tables>().selectFrom('unfoldable_streams').select('stream').limit(MAX_LISTED_UNFOLDABLE);
    return (await listed.execute()).map(({ stream }) => stream);
  }

  /** The streams of these commits that are due a snapshot, or have one that other versions of their slices made. */
  private async targetsOf(db: Database, commits: readonly RecordedCommit[]): Promise<Map<string, SnapshotTarget>> {
    const targets = new Map<string, SnapshotTarget>();
    const longStreams = new Set(
      commits.flatMap(({ stored }) => (stored.revision < SNAPSHOT_EVERY ? [] : stored.stream)),
    );
    for (const { stream, version, next_revision } of await snapshotRows(db, [...longStreams], ['next_revision']))
      if (version !== this.versions.of(stream).state) targets.set(stream, { through: next_revision - 1 });
    for (const { stored } of commits)
      if (isSnapshotDue(stored)) targets.set(stored.stream, { through: stored.revision, hash: stored.hash });
    return targets;
  }

  /** Leaves out the snapshots that other versions of their slices made. */
  private async currentRows<Column extends keyof SnapshotRow>(
    db: Database,
    streams: readonly string[],
    columns: readonly Column[],
  ): Promise<Map<string, Pick<SnapshotRow, Column>>> {
    const rows = await snapshotRows(db, streams, columns);
    const current = rows.filter(({ stream, version }) => version === this.versions.of(stream).state);
    return new Map(current.map((row) => [row.stream, row]));
  }

  /** The state at the target, and the keys since the snapshot that the fold started from. */
  private async foldTo(
    db: Database,
    stream: string,
    { through, hash }: SnapshotTarget,
    previous: Snapshot | undefined,
  ): Promise<{ state: StreamState; spans: KeySpan[] } | undefined> {
    const spans: KeySpan[] = [];
    let state: StreamState;
    try {
      state = await fold(this.log, this.slices, stream, previous, { through, onSpan: (span) => spans.push(span) });
    } catch (error) {
      // An outdated snapshot is never used, so it can wait for the archive to come back.
      if (hash === undefined && isArchiveFault(error)) return undefined;
      if (isOutage(error)) throw error;
      // One stream must not stop the index for everyone else. Its next snapshot tries again.
      this.logger.error(`The key index has left out ${stream}, which cannot be folded`, error);
      await db.insertMany('unfoldable_streams', [{ stream }], { key: ['stream'] });
      return undefined;
    }
    // The fold ends elsewhere if the log has been restored since the batch was read. A snapshot there would lack keys.
    const isAtTarget = state.history.keys.listedFrom === state.nextRevision && state.nextRevision > through;
    return isAtTarget && (hash === undefined || state.head.hash === hash) ? { state, spans } : undefined;
  }
}

async function snapshotRows<Column extends keyof SnapshotRow>(
  db: Database,
  streams: readonly string[],
  columns: readonly Column[],
): Promise<Pick<SnapshotRow, 'stream' | 'version' | Column>[]> {
  if (streams.length === 0) return [];
  const { rows } = await sql<Pick<SnapshotRow, 'stream' | 'version' | Column>>`
    select stream, version, ${sql.join(columns.map((column) => sql.ref(column)))}
    from ${db.textList(streams)} cross join snapshots where stream = list.c0`.execute(db.tables());
  return rows;
}

/** Two keys of one commit can share a checksum, and then share a row. */
function rowsOfSpan({ checksums, revisions }: KeySpan): KeyRow[] {
  const rows = checksums.map((key, index) => ({ key, revision: revisions[index] ?? 0 }));
  return [...new Map(rows.map((row) => [`${row.key} ${row.revision}`, row])).values()];
}

/** Crowded buckets are split, from the stored rows, but only if those still add up: new sums must never hide a lost row. */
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

/** Undefined for a snapshot that is damaged, or that a newer Node wrote. The stream is then folded from its start. */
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
