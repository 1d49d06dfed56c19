import type { Database, Statement, Transaction } from 'better-sqlite3';
import {
  Batcher,
  connectSqlite,
  preparedBy,
  serveWrites,
  SqliteWriteCheck,
  type WriteOptions,
  WriterThread,
} from '#core/database';
import type { LogTables, Statement as SqlStatement } from './archive/catalogue.js';
import { Pruner } from './archive/pruner.js';
import { type ArchiveOptions, TieredLog } from './archive/tiered-log.js';
import { type Commit, EMPTY_HEAD, type StoredCommit } from './commit.js';
import type { AppendResult } from './event-log.js';
import { migrateSqliteLog } from './sqlite-schema.js';

const MAX_APPENDS_PER_SYNC = 1_000;

const DIALECT = { prefix: '', jsonRows: 'json_each' };
const COLUMNS = 'position, format, stream, revision, event_count, previous_hash, hash, body';
type CommitRow = [number, number, string, number, number, string, string, string];

type Appends = readonly (readonly Commit[])[];

function toCommit([position, format, stream, revision, eventCount, previousHash, hash, body]: CommitRow): StoredCommit {
  return { position, format, stream, revision, eventCount, previousHash, hash, body };
}

export class SqliteLog extends TieredLog {
  private readonly db: Database;
  private readonly writeCheck: SqliteWriteCheck;
  private readonly appends: Batcher<readonly Commit[], AppendResult>;
  private readonly writer: WriterThread<Appends, AppendResult[]> | undefined;
  private readonly appendAll: Transaction<(appends: Appends) => AppendResult[]>;
  private readonly insert: Statement<[number, string, number, number, string, string, string]>;
  private readonly selectHeadHash: Statement<[string], string>;
  private readonly selectStream: Statement<[string, number, number], CommitRow>;
  private readonly selectAll: Statement<[number, number], CommitRow>;
  private readonly selectLastPosition: Statement<[], number | null>;

  constructor(file: string, { offThread = false, archive }: WriteOptions & ArchiveOptions = {}) {
    const db = connectSqlite(file, 'synced');
    super(tablesOf(db), { archive });
    this.db = db;
    this.writeCheck = new SqliteWriteCheck(file);
    migrateSqliteLog(db);

    this.insert = db.prepare(`insert into commits (${COLUMNS}) values (null, ?, ?, ?, ?, ?, ?, ?)`);
    this.selectHeadHash = db.prepare('select hash from commits where stream = ? order by revision desc limit 1');
    // Without the plus sign, SQLite would plan the statement again for each limit that is bound.
    this.selectStream = db.prepare(
      `select ${COLUMNS} from commits where stream = ? and revision >= ? order by revision limit +?`,
    );
    this.selectAll = db.prepare(`select ${COLUMNS} from commits where position > ? order by position limit +?`);
    this.selectLastPosition = db.prepare('select max(position) from commits');
    for (const statement of [this.selectHeadHash, this.selectLastPosition]) statement.pluck();
    for (const statement of [this.selectStream, this.selectAll]) statement.raw();

    this.appendAll = db.transaction((appends: Appends) => appends.map((commits) => this.appendNow(commits)));
    if (offThread) this.writer = new WriterThread(new URL('./sqlite-log-writer.js', import.meta.url), file);
    this.appends = new Batcher(
      (appends) => this.writer?.write(appends) ?? this.appendAllNow(appends),
      MAX_APPENDS_PER_SYNC,
    );
  }

  append(commits: readonly Commit[]): Promise<AppendResult> {
    return this.appends.add(commits).then((result) => (result === 'conflict' ? this.repeatOf(commits) : result));
  }

  /** For `copyLog`: one transaction, in exactly this order, leaving out commits that conflict. */
  appendInOrder(commits: readonly Commit[]): Promise<void> {
    return settled(() => void this.appendAllNow(commits.map((commit) => [commit])));
  }

  /** On the writer's thread. */
  serveAppends(): void {
    serveWrites(this.db, (appends: Appends) => this.appendAllNow(appends));
  }

  protected readHot(stream: string, fromRevision: number, limit: number): Promise<StoredCommit[]> {
    return settled(() => this.selectStream.all(stream, fromRevision, limit).map(toCommit));
  }

  readAllHot(position: number, limit: number): Promise<StoredCommit[]> {
    return settled(() => this.selectAll.all(position, limit).map(toCommit));
  }

  lastPosition(): Promise<number> {
    return settled(() => this.selectLastPosition.get() ?? 0);
  }

  override checkWritable(): Promise<void> {
    return this.writeCheck.run();
  }

  async close(): Promise<void> {
    await this.writer?.close();
    this.db.close();
  }

  /** One transaction and one sync, on the calling thread. A repeat of an append that has landed is a conflict here. */
  private appendAllNow(appends: Appends): AppendResult[] {
    return this.appendAll.immediate(appends);
  }

  private appendNow(commits: readonly Commit[]): AppendResult {
    const [first] = commits;
    if (!first) return 0;
    // A hash covers its revision, so this is the revision check. It also notices a log restored from a backup.
    if ((this.selectHeadHash.get(first.stream) ?? EMPTY_HEAD.hash) !== first.previousHash) return 'conflict';
    let position = 0;
    for (const { format, stream, revision, eventCount, previousHash, hash, body } of commits)
      position = Number(
        this.insert.run(format, stream, revision, eventCount, previousHash, hash, body).lastInsertRowid,
      );
    return position;
  }
}

export class SqlitePruner extends Pruner {
  private readonly db: Database;

  constructor(file: string) {
    super(DIALECT);
    this.db = connectSqlite(file, 'synced');
  }

  close(): Promise<void> {
    return settled(() => void this.db.close());
  }

  protected atomically(statements: readonly SqlStatement[]): Promise<void> {
    const runAll = this.db.transaction(() => {
      for (const [text, values] of statements) this.db.prepare(text).run(numbered(values));
    });
    return settled(() => runAll.immediate());
  }
}

function tablesOf(db: Database): LogTables {
  const prepared = preparedBy((text) => db.prepare(text));
  return {
    ...DIALECT,
    select: <Row>(text: string, values: SqlStatement[1]) =>
      settled(() => prepared(text).all(numbered(values)) as Row[]),
  };
}

/** To SQLite, $1 is a value whose name is "1". */
function numbered(values: SqlStatement[1]): object {
  return Object.fromEntries(values.map((value, index) => [index + 1, value]));
}

function settled<Result>(work: () => Result): Promise<Result> {
  return new Promise((resolve) => resolve(work()));
}
