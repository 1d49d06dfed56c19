import { deserialize, serialize } from 'node:v8';
import { crc32 } from 'node:zlib';
import { sql } from 'kysely';
import type { Database, Migrations } from '#database';
import type { EventLog } from '#event-log';
import type { Slice } from './domain/slice.js';
import { fold } from './folding.js';
import type { Mark } from './projections/checkpoints.js';
import type { Projection } from './projections/projection.js';
import type { RecordedCommit } from './recorded-commit.js';
import { keysOf, slicesOf, type Snapshot } from './stream-state.js';

/** A stream is snapshotted each time it passes a multiple of this many events. */
export const SNAPSHOT_EVERY = 128;
/** Raise it when `Snapshot` or the key filter changes. */
const SNAPSHOT_FORMAT = 1;

interface Tables {
  key_index: { stream: string; key: number; revision: number };
  snapshots: { stream: string; version: string; state: Buffer };
}

export interface KeyQuery {
  readonly stream: string;
  readonly keys: readonly string[];
}

export interface KeyHits {
  /** How far the index had got. Absent when it was built for other slices. */
  readonly mark: Mark | undefined;
  /** For each query, the first revisions of the commits that may hold its keys. */
  readonly revisions: number[][];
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
      .addColumn('state', db.binary)
      .execute();
  },
};

/**
 * The idempotency read model: (stream, key) → commits, and the snapshots, which commit with it. It keeps only a
 * checksum of each key. A collision costs one needless read, since events are matched by their real keys.
 */
export class KeyIndex implements Projection {
  readonly name = 'idempotency';
  readonly tables = ['key_index', 'snapshots'];
  readonly migrations = migrations;
  readonly version: string;

  constructor(
    readonly slices: readonly Slice[],
    private readonly log: EventLog,
  ) {
    this.version = [SNAPSHOT_FORMAT, ...slices.map(({ name, version }) => `${name}.${version}`)].join(' ');
  }

  async apply(db: Database, commits: readonly RecordedCommit[]): Promise<void> {
    const rows: Tables['key_index'][] = [];
    const snapshotsDue = new Map<string, number>();
    for (const { stored, events } of commits) {
      const { stream, revision, eventCount, position } = stored;
      const slices = slicesOf(this.slices, stream);
      const checksums = new Set<number>();
      for (const event of events) for (const key of keysOf(slices, event)) checksums.add(crc32(key));
      for (const key of checksums) rows.push({ stream, key, revision });
      if ((revision % SNAPSHOT_EVERY) + eventCount >= SNAPSHOT_EVERY) snapshotsDue.set(stream, position);
    }
    await db.insertMany('key_index', rows);
    for (const [stream, position] of snapshotsDue) await this.saveSnapshot(db, stream, position);
  }

  /** One statement, so that the mark describes exactly the rows that were searched. */
  async find(db: Database, queries: readonly KeyQuery[]): Promise<KeyHits> {
    const wanted = queries.flatMap(({ stream, keys }, query) => keys.map((key) => [query, stream, crc32(key)]));
    const { rows } = await sql<Mark & { query: number | null; hit: number | null }>`
      select position, stream, checkpoints.revision, hash, hits.query, hits.hit
      from checkpoints left join (
        select list.c0 as query, key_index.revision as hit
        from ${db.list(['integer', 'text', 'integer'], wanted)} cross join key_index
        where key_index.stream = list.c1 and key_index.key = list.c2
      ) as hits on true
      where name = ${this.name} and version = ${this.version}`.execute(db.tables());
    const revisions = queries.map((): number[] => []);
    for (const { query, hit } of rows) if (query !== null && hit !== null) revisions[query]?.push(hit);
    return { mark: rows[0], revisions };
  }

  async snapshots(db: Database, streams: readonly string[]): Promise<(Snapshot | undefined)[]> {
    const { rows } = await sql<Tables['snapshots']>`
      select stream, state from ${db.list(
        ['text'],
        streams.map((stream) => [stream]),
      )} cross join snapshots
      where stream = list.c0 and version = ${this.version}`.execute(db.tables());
    const found = new Map(rows.map(({ stream, state }) => [stream, state]));
    return streams.map((stream) => readSnapshot(found.get(stream)));
  }

  private async saveSnapshot(db: Database, stream: string, position: number): Promise<void> {
    const [previous] = await this.snapshots(db, [stream]);
    const folded = await fold(this.log, this.slices, stream, previous, position).catch(() => undefined);
    // A stream that cannot be folded fails its own commands. It must not stop the index for everyone else.
    if (!folded) return;
    const row = { version: this.version, state: serialize(folded.snapshot()) };
    await db
      .tables<Tables>()
      .insertInto('snapshots')
      .values({ stream, ...row })
      .onConflict((conflict) => conflict.column('stream').doUpdateSet(row))
      .execute();
  }
}

function readSnapshot(bytes: Buffer | undefined): Snapshot | undefined {
  try {
    return bytes && (deserialize(bytes) as Snapshot);
  } catch {
    // Written by a newer Node. Snapshots are disposable.
    return undefined;
  }
}
