import type { Pool } from 'pg';
import { Batcher, connectPostgres, isOutage, type PostgresOptions, type SelfCommittingCall } from '#core/database';
import type { Statement } from './archive/catalogue.js';
import { Pruner } from './archive/pruner.js';
import { type ArchiveOptions, TieredLog } from './archive/tiered-log.js';
import type { Commit, StoredCommit } from './commit.js';
import type { AppendResult } from './event-log.js';
import { ensureSchema, requireArchiver } from './postgres-schema.js';

const MAX_APPENDS_PER_SYNC = 500;
const MAX_READS_PER_QUERY = 200;
const MAX_READ_CONNECTIONS = 4;
const LOCK_TIMEOUT_MS = 5_000;
const ANSWER_TIMEOUT_MS = 10_000;
const TEXT_TYPE_OID = 25;

const CONNECTION: Omit<PostgresOptions, 'maxConnections'> = {
  durability: 'synced',
  answerTimeoutMs: ANSWER_TIMEOUT_MS,
  settings: {
    lock_timeout: LOCK_TIMEOUT_MS,
    // A statement timeout would cut short a commit's wait for a synchronous standby, and the server reports that as success.
    statement_timeout: 0,
    // Each statement is planned once, perhaps while the log is empty, and every one of them should use an index.
    plan_cache_mode: 'force_generic_plan',
    enable_seqscan: 'off',
    enable_bitmapscan: 'off',
  },
};

const DIALECT = { prefix: 'event_log.', jsonRows: 'json_array_elements' };
const COLUMNS =
  'position, format, stream, revision, event_count as "eventCount", previous_hash as "previousHash", hash, body';
const APPEND: SelfCommittingCall = {
  name: 'append',
  text: 'call event_log.append($1, $2, $3, $4, $5, $6, $7, $8)',
  // The procedure overwrites its ninth argument without reading it.
  textWith: (settings) => `call event_log.append($1, $2, $3, $4, $5, $6, $7, $8, length(${settings}))`,
};
/** Refused by a read-only server, and for a role that may not append. */
const INSERT_NOTHING = 'insert into event_log.commits select * from event_log.commits where false';
/** A trial write, which fails without room for 64 kB. Its rows have negative positions, and the exception undoes them. */
const INSERT_AND_UNDO = `do $$ begin
  insert into event_log.commits
    select -pg_backend_pid()::bigint * 16 - n, n, 0, 0, pg_backend_pid(), '', '', repeat('x', 4000)
    from generate_series(0, 15) as n;
  raise no_data_found;
exception when no_data_found then null; end $$`;
const READ = {
  name: 'read',
  text: `select wanted.index, found.*
    from unnest($1::text[], $2::bigint[], $3::bigint[]) with ordinality as wanted (name, start, size, index),
    lateral (
      select ${COLUMNS} from event_log.commits
      where stream = wanted.name and revision >= wanted.start order by revision limit wanted.size
    ) as found`,
};
const READ_ALL = {
  name: 'read_all',
  text: `select ${COLUMNS} from event_log.commits where position > $1 order by position limit $2`,
};
const LAST = { name: 'last', text: 'select position from event_log.commits order by position desc limit 1' };

interface Read {
  readonly stream: string;
  readonly fromRevision: number;
  readonly limit: number;
}

export class PostgresLog extends TieredLog {
  private readonly appends = isolatingBatcher(
    (appends: (readonly Commit[])[]) => this.appendBatch(appends),
    MAX_APPENDS_PER_SYNC,
  );
  private readonly reads = isolatingBatcher((reads: Read[]) => this.readBatch(reads), MAX_READS_PER_QUERY);
  private lastAppendFailed = false;

  private constructor(
    private readonly writer: Pool,
    private readonly reader: Pool,
    options: ArchiveOptions,
  ) {
    const select = async <Row extends object>(...[text, values]: Statement): Promise<Row[]> =>
      (await reader.query<Row>(text, [...values])).rows;
    super({ ...DIALECT, select }, options);
  }

  static async open(url: string, options: ArchiveOptions = {}): Promise<PostgresLog> {
    await ensureSchema(url);
    const writer = await connectPostgres(url, { ...CONNECTION, maxConnections: 1, callsProcedures: true });
    // A pooler that cannot serve appends is named at start-up, and not at the first payment.
    (await writer.connect()).release();
    const reader = await connectPostgres(url, { ...CONNECTION, maxConnections: MAX_READ_CONNECTIONS });
    return new PostgresLog(writer, reader, options);
  }

  async append(commits: readonly Commit[]): Promise<AppendResult> {
    if (commits.length === 0) return 0;
    const result = await this.appends(commits).catch((error: unknown) => {
      this.lastAppendFailed = true;
      throw error;
    });
    // The stream may have moved on because this very append has landed before.
    return result === 'conflict' ? this.repeatOf(commits) : result;
  }

  /** For `copyLog`: one transaction, in exactly this order, leaving out streams that do not end where expected. */
  async appendInOrder(commits: readonly Commit[]): Promise<void> {
    await this.insert(commits);
  }

  protected readHot(stream: string, fromRevision: number, limit: number): Promise<StoredCommit[]> {
    return this.reads({ stream, fromRevision, limit });
  }

  async readAllHot(position: number, limit: number): Promise<StoredCommit[]> {
    return (await this.reader.query<StoredCommit>(READ_ALL, [position, limit])).rows;
  }

  async lastPosition(): Promise<number> {
    return (await this.reader.query<{ position: number }>(LAST)).rows[0]?.position ?? 0;
  }

  /** Undone rows are litter until the next vacuum, so they are written only to see whether a failure is over. */
  override async checkWritable(): Promise<void> {
    await this.writer.query(this.lastAppendFailed ? INSERT_AND_UNDO : INSERT_NOTHING);
    this.lastAppendFailed = false;
  }

  async close(): Promise<void> {
    await Promise.all([this.writer.end(), this.reader.end()]);
  }

  /** One round trip, unless a stream comes up again: its head is checked once a trip, so that append starts the next. */
  private async appendBatch(appends: (readonly Commit[])[]): Promise<AppendResult[]> {
    const results: AppendResult[] = [];
    while (results.length < appends.length) {
      const round = new Map<string | undefined, readonly Commit[]>();
      for (const commits of appends.slice(results.length)) {
        if (round.has(commits[0]?.stream)) break;
        round.set(commits[0]?.stream, commits);
      }
      const { lastPosition, refused } = await this.insert([...round.values()].flat());
      let position = lastPosition;
      for (const [stream, commits] of round)
        results.push(refused.has(stream) ? 'conflict' : (position += commits.length));
    }
    return results;
  }

  private async insert(commits: readonly Commit[]): Promise<{ lastPosition: number; refused: Set<unknown> }> {
    const seen = new Set<string>();
    const plain = (valueOf: (commit: Commit) => number | boolean): string => `{${commits.map(valueOf).join()}}`;
    const { rows } = await this.writer.query<{ last_position: number; refused_streams: string[] }>(APPEND, [
      plain(({ stream }) => seen.size < seen.add(stream).size),
      plain(({ revision }) => revision),
      plain(({ format }) => format),
      plain(({ eventCount }) => eventCount),
      textArray(commits.map(({ stream }) => stream)),
      textArray(commits.map(({ previousHash }) => previousHash)),
      textArray(commits.map(({ hash }) => hash)),
      textArray(commits.map(({ body }) => body)),
    ]);
    const [reply] = rows;
    if (!reply) throw new Error('event_log.append returned nothing');
    return { lastPosition: reply.last_position, refused: new Set(reply.refused_streams) };
  }

  private async readBatch(reads: Read[]): Promise<StoredCommit[][]> {
    const { rows } = await this.reader.query<StoredCommit & { index: number }>(READ, [
      textArray(reads.map(({ stream }) => stream)),
      reads.map(({ fromRevision }) => fromRevision),
      reads.map(({ limit }) => limit),
    ]);
    const results = reads.map((): StoredCommit[] => []);
    for (const { index, ...commit } of rows) results[index - 1]?.push(commit);
    return results;
  }
}

export class PostgresPruner extends Pruner {
  private constructor(private readonly pool: Pool) {
    super(DIALECT);
  }

  static async open(url: string): Promise<PostgresPruner> {
    await requireArchiver(url);
    // Either join would read the whole log for each small batch.
    const settings = { ...CONNECTION.settings, enable_hashjoin: 'off', enable_mergejoin: 'off' };
    return new PostgresPruner(await connectPostgres(url, { ...CONNECTION, settings, maxConnections: 1 }));
  }

  close(): Promise<void> {
    return this.pool.end();
  }

  protected async atomically(statements: readonly Statement[]): Promise<void> {
    const client = await this.pool.connect();
    try {
      // Overlapping runs take turns, rather than lock the same rows in different orders.
      await client.query("begin; select pg_advisory_xact_lock(hashtext('countersign archive'))");
      for (const [text, values] of statements) await client.query(text, [...values]);
      await client.query('commit');
      client.release();
    } catch (error) {
      // Dropping the connection ends the transaction, in whatever state it is.
      client.release(true);
      throw error;
    }
  }
}

/** A Batcher in which an item that the server rejects fails alone. `flush` has to be safe to repeat. */
function isolatingBatcher<Item, Result extends string | number | unknown[]>(
  flush: (items: Item[]) => Promise<Result[]>,
  maxItems: number,
): (item: Item) => Promise<Result> {
  async function bisect(items: Item[]): Promise<(Result | { failure: unknown })[]> {
    try {
      return await flush(items);
    } catch (failure) {
      if (isOutage(failure)) throw failure;
      if (items.length === 1) return [{ failure }];
      const half = items.length >> 1;
      return [...(await bisect(items.slice(0, half))), ...(await bisect(items.slice(half)))];
    }
  }
  const batcher = new Batcher(bisect, maxItems);
  return async (item) => {
    const result = await batcher.add(item);
    if (typeof result === 'object' && 'failure' in result) throw result.failure;
    return result;
  };
}

/** A `text[]` in PostgreSQL's binary form, which spares both sides escaping and scanning every quote of every body. */
function textArray(texts: readonly string[]): Buffer {
  // One dimension, no nulls, the type, the length and the first index.
  const header = [1, 0, TEXT_TYPE_OID, texts.length, 1];
  const buffer = Buffer.allocUnsafe(
    texts.reduce((size, text) => size + 4 + Buffer.byteLength(text), header.length * 4),
  );
  let offset = 0;
  for (const word of header) offset = buffer.writeInt32BE(word, offset);
  for (const text of texts) {
    const length = buffer.write(text, offset + 4);
    offset = buffer.writeInt32BE(length, offset) + length;
  }
  return buffer;
}
