import { closeSync, existsSync, openSync } from 'node:fs';
import BetterSqlite from 'better-sqlite3';
import {
  CompiledQuery,
  type DatabaseConnection,
  type Dialect,
  Kysely,
  type LimitNode,
  type RawBuilder,
  sql,
  SqliteAdapter,
  type SqliteDatabase as DriverDatabase,
  SqliteDriver,
  SqliteIntrospector,
  SqliteQueryCompiler,
  type SqliteStatement,
} from 'kysely';
import { LRUCache } from 'lru-cache';
import { conflictClause, Database, type OnConflict, quoted } from './database.js';
import { SqliteWriteCheck } from './sqlite-write-check.js';
import { type WriteOptions, WriterThread } from './writer-thread.js';

const MAX_PREPARED_STATEMENTS = 500;
const BUSY_TIMEOUT_MS = 10_000;
/** A reader's cache is emptied by every write of another connection, and a writer searches its own at each commit. */
const CACHE_KIB = { synced: 4_096, rebuildable: 16_384 };
/** The whole process waits with it. */
const TRUNCATE_WAIT_MS = 100;
/** Most synced writes change one entry of a page, and a commit of 2.3 kB would leave half a larger page empty. */
const PAGE_BYTES = { synced: 2_048, rebuildable: 4_096 };
/** A table with more rows than this is large, and one transaction empties at most one large table. */
const LARGE_TABLE_ROWS = 50_000;

/** `synced`: a commit survives a power cut. `rebuildable`: the last commits may be lost, though never in part. */
export type Durability = 'synced' | 'rebuildable';

export function connectSqlite(file: string, durability: Durability): BetterSqlite.Database {
  // SQLite gives its journal the permissions of the main file, so create that one private first.
  // The file is opened here only if it is new, because closing any descriptor drops the locks of this process's other connections to the file.
  if (file !== ':memory:' && !existsSync(file)) closeSync(openSync(file, 'a', 0o600));
  const connection = new BetterSqlite(file, { timeout: BUSY_TIMEOUT_MS });
  connection.pragma(`page_size = ${PAGE_BYTES[durability]}`);
  connection.pragma('journal_mode = WAL');
  connection.pragma(`synchronous = ${durability === 'synced' ? 'FULL' : 'NORMAL'}`);
  // On macOS a plain fsync leaves the data in the drive's cache.
  connection.pragma(`fullfsync = ${durability === 'synced' ? 'ON' : 'OFF'}`);
  // A deleted key must not linger in a free page.
  if (durability === 'synced') connection.pragma('secure_delete = ON');
  connection.pragma(`cache_size = -${CACHE_KIB[durability]}`);
  return connection;
}

export interface BulkInsert {
  readonly text: string;
  readonly rows: readonly unknown[][];
}

/** `offThread` applies to `insertMany` outside a transaction. */
export function openSqlite(file: string, durability: Durability, { offThread = false }: WriteOptions = {}): Database {
  const writer = offThread
    ? new WriterThread<BulkInsert, number>(new URL('./sqlite-writer.js', import.meta.url), file)
    : undefined;
  const connection = connectSqlite(file, durability);
  return new SqliteDatabase(new Kysely({ dialect: dialectOver(connection) }), connection, writer);
}

/** Passed as a statement's only parameter, it runs the statement once for each row. */
class EachRow {
  constructor(readonly rows: readonly unknown[][]) {}
}

class SqliteDatabase extends Database {
  readonly binary = 'blob';
  readonly integer = 'integer';
  readonly clustered = sql`without rowid`;
  private writeCheck: SqliteWriteCheck | undefined;

  constructor(
    kysely: Kysely<unknown>,
    private readonly connection: BetterSqlite.Database,
    private readonly writer?: WriterThread<BulkInsert, number>,
  ) {
    super(kysely);
  }

  override async close(): Promise<void> {
    await this.writer?.close();
    await super.close();
    // Kysely closes only a connection that it has used.
    this.connection.close();
  }

  async insertMany(table: string, rows: readonly Record<string, unknown>[], onConflict?: OnConflict): Promise<number> {
    if (!rows[0]) return 0;
    const columns = Object.keys(rows[0]);
    const values = columns.map(() => '?').join(', ');
    const text = `insert into "${table}" (${quoted(columns)}) values (${values}) ${conflictClause(table, onConflict)}`;
    const each = new EachRow(rows.map((row) => columns.map((column) => row[column])));
    if (this.writer) return this.writer.write({ text, rows: each.rows });
    return Number((await this.kysely.executeQuery(CompiledQuery.raw(text, [each]))).numAffectedRows);
  }

  list(types: readonly string[], tuples: readonly (readonly unknown[])[]): RawBuilder<unknown> {
    const columns = types.map((_, index) => `value ->> ${index} as c${index}`).join(', ');
    return sql`(select ${sql.raw(columns)} from json_each(${JSON.stringify(tuples)})) as list`;
  }

  async emptySome(tables: readonly string[]): Promise<boolean> {
    // Without a limit, SQLite frees a table's pages whole, some fifty times as fast as it deletes their rows.
    let large = 0;
    for (const table of tables) {
      const { rows } = await sql`select 1 from ${sql.table(table)} limit 1 offset ${LARGE_TABLE_ROWS}`.execute(
        this.kysely,
      );
      if (rows.length === 0 || ++large === 1) await sql`delete from ${sql.table(table)}`.execute(this.kysely);
    }
    return large <= 1;
  }

  /** Old versions of rows are in the write-ahead log, which all tables share. */
  dropOldVersions(): Promise<boolean> {
    // Holding Kysely's one connection keeps this out of anyone's transaction.
    return this.kysely.connection().execute(() => {
      this.connection.pragma(`busy_timeout = ${TRUNCATE_WAIT_MS}`);
      try {
        return Promise.resolve(this.connection.pragma('wal_checkpoint(truncate)', { simple: true }) === 0);
      } finally {
        this.connection.pragma(`busy_timeout = ${BUSY_TIMEOUT_MS}`);
      }
    });
  }

  checkWritable(): Promise<void> {
    return (this.writeCheck ??= new SqliteWriteCheck(this.connection.name)).run();
  }

  /** SQLite samples only indexes. */
  neverSample(): Promise<void> {
    return Promise.resolve();
  }

  protected within(transaction: Kysely<unknown>): Database {
    return new SqliteDatabase(transaction, this.connection);
  }
}

class WritingDriver extends SqliteDriver {
  constructor(
    database: DriverDatabase,
    private readonly sqlite: BetterSqlite.Database,
  ) {
    super({ database });
  }

  // On a full disk SQLite has rolled back already, and the error from doing so again would hide that cause.
  override async rollbackTransaction(connection: DatabaseConnection): Promise<void> {
    if (this.sqlite.inTransaction) await super.rollbackTransaction(connection);
  }

  // A deferred transaction that reads and then writes fails at once if another connection wrote in between.
  override async beginTransaction(connection: DatabaseConnection): Promise<void> {
    await connection.executeQuery(CompiledQuery.raw('begin immediate'));
  }
}

class PreparedOnceCompiler extends SqliteQueryCompiler {
  // SQLite plans a statement again whenever its bare `limit ?` is bound.
  protected override visitLimit({ limit }: LimitNode): void {
    this.append('limit +');
    this.visitNode(limit);
  }
}

class AtomicMigrationsAdapter extends SqliteAdapter {
  // SQLite does roll back schema changes, so a crash cannot leave half a migration.
  override get supportsTransactionalDdl(): boolean {
    return true;
  }
}

/** Prepares each text once. */
export function preparedBy<Statement extends object>(
  prepare: (text: string) => Statement,
): (text: string) => Statement {
  const statements = new LRUCache<string, Statement>({
    max: MAX_PREPARED_STATEMENTS,
    memoMethod: (text) => prepare(text),
  });
  return (text) => statements.memo(text);
}

function dialectOver(connection: BetterSqlite.Database): Dialect {
  const database: DriverDatabase = {
    close: () => connection.close(),
    prepare: preparedBy((text) => prepare(connection, text)),
  };
  return {
    createDriver: () => new WritingDriver(database, connection),
    createAdapter: () => new AtomicMigrationsAdapter(),
    createQueryCompiler: () => new PreparedOnceCompiler(),
    createIntrospector: (db) => new SqliteIntrospector(db),
  };
}

/** Returns how many rows were changed. */
export function runEach(statement: BetterSqlite.Statement, rows: readonly unknown[][]): number {
  let changes = 0;
  for (const row of rows) changes += statement.run(...row).changes;
  return changes;
}

function prepare(connection: BetterSqlite.Database, text: string): SqliteStatement {
  const statement = connection.prepare(text);
  const runEachAtomically = connection.transaction(runEach);
  return {
    reader: statement.reader,
    all: (parameters) => statement.all(parameters),
    iterate: (parameters) => statement.iterate(parameters),
    run(parameters) {
      const [first] = parameters;
      if (!(first instanceof EachRow)) return statement.run(parameters);
      const changes = connection.inTransaction
        ? runEach(statement, first.rows)
        : runEachAtomically.immediate(statement, first.rows);
      return { changes, lastInsertRowid: 0 };
    },
  };
}
