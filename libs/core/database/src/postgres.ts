import { CompiledQuery, Kysely, type RawBuilder, sql } from 'kysely';
import { conflictClause, Database, type Migrations, type OnConflict, quoted } from './database.js';
import { isOutage } from './outage.js';
import { Bulk, PortableDialect } from './postgres-dialect.js';
import type { PostgresOptions } from './postgres-pool.js';
import type { Durability } from './sqlite.js';

const MAX_CONNECTIONS = 10;
const STATEMENT_TIMEOUT_MS = 30_000;
const MIGRATION_TIMEOUT_MS = 600_000;
/** Readers queue behind a `truncate` that waits for its lock, as it would for the whole of a dump. */
const TRUNCATE_WAIT_MS = 250;
/** Lets the server's own timeout, which also stops the work, come first. */
const ANSWER_GRACE_MS = 2_000;
/** Trial writes are rare, because each leaves a few dead rows in the server's catalogue. */
const WRITE_TRIAL_EVERY_MS = 30_000;

/** Connects at the first query. */
export function openPostgres(url: string, durability: Durability): Database {
  return new PostgresDatabase(kyselyOver(url, durability, STATEMENT_TIMEOUT_MS), url);
}

function kyselyOver(url: string, durability: Durability, timeoutMs: number): Kysely<unknown> {
  const options: PostgresOptions = {
    durability,
    maxConnections: MAX_CONNECTIONS,
    answerTimeoutMs: timeoutMs + ANSWER_GRACE_MS,
    // A plan kept from when a table was empty would go on scanning the table after it has grown.
    settings: { statement_timeout: timeoutMs, plan_cache_mode: 'force_custom_plan' },
  };
  return new Kysely({ dialect: new PortableDialect(url, options) });
}

class PostgresDatabase extends Database {
  readonly binary = 'bytea';
  readonly integer = 'bigint';
  readonly clustered = sql``;
  private trialDueAt = 0;

  constructor(
    kysely: Kysely<unknown>,
    private readonly url: string,
  ) {
    super(kysely);
  }

  async insertMany(table: string, rows: readonly object[], onConflict?: OnConflict): Promise<number> {
    if (!rows[0]) return 0;
    const columns = quoted(Object.keys(rows[0]));
    const asJson = Object.values(rows[0]).some((value) => value instanceof Uint8Array)
      ? rows.map(withBytesAsHex)
      : rows;
    // Writers that lock the same rows in the same order cannot deadlock.
    const order = onConflict ? `order by ${quoted(onConflict.key)}` : '';
    const text = `insert into "${table}" (${columns})
      select ${columns} from json_populate_recordset(null::"${table}", $1) ${order} ${conflictClause(table, onConflict)}`;
    return Number((await this.kysely.executeQuery(CompiledQuery.raw(text, [new Bulk(asJson)]))).numAffectedRows);
  }

  list(types: readonly string[], tuples: readonly (readonly unknown[])[]): RawBuilder<unknown> {
    const columns = types.map(
      (type, index) => `(value ->> ${index})${type === 'text' ? ' collate "C"' : '::bigint'} as c${index}`,
    );
    // The condition always holds, but the planner expects one row to pass it and so looks each up by index.
    return sql`(select ${sql.raw(columns.join(', '))} from jsonb_array_elements(${new Bulk(tuples)})
      where jsonb_typeof(value) = 'array') as list`;
  }

  async emptySome(tables: readonly string[]): Promise<boolean> {
    if (tables.length === 0) return true;
    await sql`set local lock_timeout = ${sql.lit(TRUNCATE_WAIT_MS)}`.execute(this.kysely);
    await sql`truncate ${sql.raw(quoted(tables))}`.execute(this.kysely);
    return true;
  }

  /** A plain vacuum frees dead tuples without overwriting their bytes. `vacuum full` would, but it locks out every reader. */
  async dropOldVersions(table: string): Promise<boolean> {
    await sql`vacuum (truncate false) ${sql.table(table)}`.execute(this.kysely);
    return true;
  }

  async neverSample(table: string, column: string): Promise<void> {
    await sql`alter table ${sql.table(table)} alter ${sql.ref(column)} set statistics 0`.execute(this.kysely);
  }

  override async time(): Promise<number | undefined> {
    const query = sql<{ at: number }>`select (extract(epoch from clock_timestamp()) * 1000)::bigint as at`;
    return (await query.execute(this.kysely)).rows[0]?.at;
  }

  async checkWritable(): Promise<void> {
    // An error, unlike an answer, also drops the connection, whose session may stay read-only when new ones are not.
    await sql`do $$ begin
      if current_setting('transaction_read_only') = 'on' then raise read_only_sql_transaction; end if;
    end $$`.execute(this.kysely);
    if (performance.now() < this.trialDueAt) return;
    // Only a new table is sure to need room. The exception undoes it, and a role that may not make one is not asked to.
    await sql`do $$ begin
      execute format('create table %I as select generate_series(1, 2000)', 'write_check_' || pg_backend_pid());
      raise no_data_found;
    exception when no_data_found or insufficient_privilege then null; end $$`.execute(this.kysely);
    this.trialDueAt = performance.now() + WRITE_TRIAL_EVERY_MS;
  }

  override async timeline(): Promise<{ id: number; hasSynchronousStandby: boolean } | undefined> {
    try {
      const { rows } = await sql<{ file: string; names: string }>`
        select pg_walfile_name(pg_current_wal_lsn()) as file, current_setting('synchronous_standby_names') as names`.execute(
        this.kysely,
      );
      return rows[0] && { id: parseInt(rows[0].file.slice(0, 8), 16), hasSynchronousStandby: rows[0].names !== '' };
    } catch (error) {
      if (isOutage(error)) throw error;
      // A standby has no answer, and nor have some hosted servers that replicate by other means.
      return undefined;
    }
  }

  /** One transaction, on a connection of its own, which may wait longer and whose end rolls back a failure. */
  override async migrate(owner: string, migrations: Migrations): Promise<void> {
    const patient = kyselyOver(this.url, 'synced', MIGRATION_TIMEOUT_MS);
    try {
      await patient.connection().execute(async (connection) => {
        // Kysely's migrator refuses to run inside a transaction that Kysely began.
        await sql`begin`.execute(connection);
        await sql`select pg_advisory_xact_lock(hashtext('countersign migrations'))`.execute(connection);
        const db = new PostgresDatabase(connection, this.url);
        await db.applyMigrations(owner, migrations, { disableTransactions: true });
        await sql`commit`.execute(connection);
      });
    } finally {
      await patient.destroy();
    }
  }

  protected within(transaction: Kysely<unknown>): Database {
    return new PostgresDatabase(transaction, this.url);
  }
}

/** JSON has no bytes, so they travel in the text form of `bytea`. */
function withBytesAsHex(row: object): object {
  return Object.fromEntries(
    Object.entries(row).map(([column, value]: [string, unknown]) => [
      column,
      value instanceof Uint8Array ? `\\x${Buffer.from(value).toString('hex')}` : value,
    ]),
  );
}
