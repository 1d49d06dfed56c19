import BetterSqlite from 'better-sqlite3';
import { type Dialect, Kysely, PostgresDialect, type RawBuilder, sql, SqliteDialect } from 'kysely';
import { connectPostgres } from '#core/database';
import { SECOND_MS } from '#core/time';
import {
  type Connector,
  type DataRecord,
  type DataValue,
  type DataHolder,
  MAX_RECORDS_PER_FIELD,
  type SourceQuery,
  TIMELESS_FIELDS,
} from '../connector.js';
import { sourceFailed, tooMuchData } from '../failures.js';
import { coveringDates, instantOf } from '../times.js';
import type { SqlField, SqlMapping } from './mapping.js';

const MAX_CONNECTIONS = 5;
/** SQLite waits for a lock without yielding, so it may not wait long. */
const SQLITE_BUSY_MS = 200;
const MAX_FIELD_CHARACTERS = 4 * 2 ** 20;
const SQLITE_SCHEME = 'sqlite:';

type Row = Readonly<Record<string, unknown>>;

/** Reads the host's own tables, through a connection that cannot write. It connects at the first read. */
export class SqlConnector implements Connector {
  readonly name = 'sql';
  readonly sample = false;
  readonly knowsUserIds: boolean;
  private readonly fields: ReadonlyMap<string, SqlField>;
  private readonly isSqlite: boolean;
  private readonly db: Kysely<unknown>;

  constructor(url: string, mapping: SqlMapping, timeoutMs: number) {
    this.knowsUserIds = mapping.users === 'user_id';
    this.fields = new Map(Object.entries(mapping.fields));
    this.isSqlite = url.startsWith(SQLITE_SCHEME);
    this.db = new Kysely({
      dialect: this.isSqlite ? sqlite(url.slice(SQLITE_SCHEME.length)) : postgres(url, timeoutMs),
    });
  }

  serves(name: string, holder: DataHolder): boolean {
    const field = this.fields.get(name);
    return field !== undefined && (field.userColumn === null) === (holder === 'organisation');
  }

  async fetch(query: SourceQuery): Promise<Map<string, DataRecord[]>> {
    const found = new Map<string, DataRecord[]>();
    for (const [name, field] of this.fields) {
      if (!query.fields.includes(name)) continue;
      query.signal.throwIfAborted();
      const range = TIMELESS_FIELDS.includes(name) ? { from: undefined, to: undefined } : {};
      const { rows } = await this.select(field, { ...query, ...range }).execute(this.db);
      if (rows.length > MAX_RECORDS_PER_FIELD) throw tooMuchData(this.name, `${MAX_RECORDS_PER_FIELD} records`);
      // To a database, "007" can equal 7 and "Ann" can equal "ann". To the host they are different users.
      const records = rows
        .filter(({ owner }) => field.userColumn === null || owner === query.subject)
        .flatMap((row) => recordOf(name, field, row, query));
      if (records.reduce((sum, { value }) => sum + JSON.stringify(value).length, 0) > MAX_FIELD_CHARACTERS)
        throw tooMuchData(this.name, `${MAX_FIELD_CHARACTERS} characters`);
      found.set(name, records);
    }
    return found;
  }

  close(): Promise<void> {
    return this.db.destroy();
  }

  private select(field: SqlField, query: SourceQuery): RawBuilder<Row> {
    const { table, userColumn, value, idColumn, timeColumn } = field;
    // A column is named with its table, since SQLite would otherwise take a misspelt column for a string.
    const ref = (name: string): RawBuilder<unknown> => sql.id('source', name);
    // As JSON, PostgreSQL gives numbers as numbers and times in ISO 8601, whatever their column's type.
    const plain = (name: string): RawBuilder<unknown> => (this.isSqlite ? ref(name) : sql`to_jsonb(${ref(name)})`);
    const values = typeof value === 'string' ? [value] : Object.values(value);
    const columns = values.map((name, index) => sql`${plain(name)} as ${sql.id(`value${index}`)}`);
    if (idColumn !== undefined) columns.push(sql`cast(${ref(idColumn)} as text) as id`);
    const conditions = [sql`true`];
    if (userColumn !== null) {
      columns.push(sql`cast(${ref(userColumn)} as text) as owner`);
      conditions.push(sql`${ref(userColumn)} = ${query.subject}`);
    }
    if (timeColumn !== undefined) {
      columns.push(sql`${plain(timeColumn)} as at`);
      const { from, to } = coveringDates(query);
      if (from !== undefined) conditions.push(sql`${ref(timeColumn)} >= ${boundOf(field, from)}`);
      if (to !== undefined) conditions.push(sql`${ref(timeColumn)} < ${boundOf(field, to)}`);
    }
    return sql<Row>`select ${sql.join(columns)} from ${sql.table(table)} as source
      where ${sql.join(conditions, sql` and `)} limit ${sql.lit(MAX_RECORDS_PER_FIELD + 1)}`;
  }
}

function sqlite(file: string): Dialect {
  const options = { readonly: true, fileMustExist: true, timeout: SQLITE_BUSY_MS };
  return new SqliteDialect({ database: () => Promise.resolve(new BetterSqlite(file, options)) });
}

function postgres(url: string, timeoutMs: number): Dialect {
  return new PostgresDialect({
    pool: () =>
      connectPostgres(url, {
        durability: 'synced',
        maxConnections: MAX_CONNECTIONS,
        answerTimeoutMs: timeoutMs + SECOND_MS,
        settings: { statement_timeout: timeoutMs, default_transaction_read_only: 'on' },
      }),
  });
}

const TICK_MS = { unix_seconds: SECOND_MS, unix_milliseconds: 1 };

function boundOf({ timeFormat }: SqlField, date: string): RawBuilder<unknown> {
  return timeFormat === 'iso' ? sql.val(date) : sql.lit(Date.parse(date) / TICK_MS[timeFormat]);
}

function timeOf({ timeFormat }: SqlField, time: unknown, timeZone: string): number | null | undefined {
  if (time === null || time === undefined) return null;
  if (timeFormat === 'iso') return typeof time === 'string' ? instantOf(time, timeZone) : undefined;
  return typeof time === 'number' ? time * TICK_MS[timeFormat] : undefined;
}

function scalarOf(name: string, cell: unknown): number | string | boolean | undefined {
  if (cell === null) return undefined;
  if (typeof cell === 'number' || typeof cell === 'string' || typeof cell === 'boolean') return cell;
  throw sourceFailed('sql', `holds neither a number nor text for ${name}`);
}

function valueOf(name: string, { value }: SqlField, row: Row): DataValue | undefined {
  if (typeof value === 'string') return scalarOf(name, row.value0);
  const parts = Object.keys(value).flatMap((part, index): [string, number | string][] => {
    const cell = scalarOf(name, row[`value${index}`]);
    return cell === undefined ? [] : [[part, typeof cell === 'boolean' ? String(cell) : cell]];
  });
  return parts.length > 0 ? Object.fromEntries(parts) : undefined;
}

function recordOf(name: string, field: SqlField, row: Row, { timeZone }: SourceQuery): DataRecord[] {
  const value = valueOf(name, field, row);
  if (value === undefined) return [];
  const at = timeOf(field, row.at, timeZone);
  if (at === undefined)
    throw sourceFailed('sql', `holds a time for ${name} that is not in the format ${field.timeFormat}`);
  return [{ id: `${field.table} ${typeof row.id === 'string' ? row.id : String(at)}`, at, value, unit: field.unit }];
}
