import {
  type ColumnDataType,
  type Kysely,
  type Migration,
  Migrator,
  type MigratorProps,
  type RawBuilder,
} from 'kysely';

export type Row = Readonly<Record<string, string | number | null>>;
export type Migrations = Readonly<Record<string, (db: Database) => Promise<void>>>;

/** What a bulk insert does with a row whose key exists: overwrite some columns, add to some, or with neither, skip it. */
export interface OnConflict {
  readonly key: readonly string[];
  readonly replace?: readonly string[];
  readonly add?: readonly string[];
}

/** Kysely, plus the few things that have to be said differently to SQLite and to PostgreSQL. */
export abstract class Database {
  /** The column type for bytes. */
  abstract readonly binary: ColumnDataType;
  /** The column type for a safe integer. As a lone primary key, it also orders the rows on disk in SQLite. */
  abstract readonly integer: ColumnDataType;
  /** Ends a `create table` whose composite or text primary key should order the rows on disk. */
  abstract readonly clustered: RawBuilder<unknown>;

  constructor(protected readonly kysely: Kysely<unknown>) {}

  /** Each lib brings the types of its own tables. */
  tables<Tables>(): Kysely<Tables> {
    return this.kysely as Kysely<Tables>;
  }

  get schema(): Kysely<unknown>['schema'] {
    return this.kysely.schema;
  }

  /**
   * Inserts any number of rows with the same columns, through one prepared statement.
   * Returns how many it wrote. A column of bytes must not be null.
   */
  abstract insertMany<R extends Record<keyof R, Row[string] | Uint8Array>>(
    table: string,
    rows: readonly R[],
    onConflict?: OnConflict,
  ): Promise<number>;

  /**
   * A list of tuples as a table `list(c0, c1, …)` to join with. It is a single parameter, so the statement is
   * prepared once whatever the list's length.
   */
  abstract list(
    types: readonly ('text' | 'integer')[],
    tuples: readonly (readonly (string | number)[])[],
  ): RawBuilder<unknown>;

  /** A `list` whose one column, `c0`, holds these texts. */
  textList(texts: readonly string[]): RawBuilder<unknown> {
    return this.list(
      ['text'],
      texts.map((text) => [text]),
    );
  }

  /** Empties as many of the tables as one transaction should. True once all are empty. Call it inside a transaction. */
  abstract emptySome(tables: readonly string[]): Promise<boolean>;

  /** Drops what the database keeps of a table's overwritten rows. False if a reader is in the way for now. */
  abstract dropOldVersions(table: string): Promise<boolean>;

  /** Keeps a column's values out of the planner's statistics, where they would outlive their rows. */
  abstract neverSample(table: string, column: string): Promise<void>;

  /** The server's time in milliseconds. Undefined for a database in this process, which has no clock of its own. */
  time(): Promise<number | undefined> {
    return Promise.resolve(undefined);
  }

  /** A number that changes when a standby is promoted. Undefined where there is none, or the server will not say. */
  timeline?(): Promise<{ readonly id: number; readonly hasSynchronousStandby: boolean } | undefined>;

  /** Rejects, with the cause, when the database is read-only or out of room. It changes nothing. */
  abstract checkWritable(): Promise<void>;

  /** `work` must use only the database it is handed: SQLite has one connection, which the transaction holds. */
  transaction<Result>(work: (db: Database) => Promise<Result>): Promise<Result> {
    return this.kysely.transaction().execute((transaction) => work(this.within(transaction)));
  }

  /** Applies, in name order, those of `owner`'s migrations that have not run. Safe when instances start together. */
  migrate(owner: string, migrations: Migrations): Promise<void> {
    return this.applyMigrations(owner, migrations, { disableTransactions: false });
  }

  close(): Promise<void> {
    return this.kysely.destroy();
  }

  protected async applyMigrations(
    owner: string,
    migrations: Migrations,
    options: Pick<MigratorProps, 'disableTransactions'>,
  ): Promise<void> {
    const steps = Object.entries(migrations).map(([name, up]): [string, Migration] => [
      name,
      { up: (kysely: Kysely<unknown>) => up(this.within(kysely)) },
    ]);
    const { error } = await new Migrator({
      ...options,
      db: this.kysely,
      provider: { getMigrations: () => Promise.resolve(Object.fromEntries(steps)) },
      migrationTableName: `${owner.replaceAll('-', '_')}_migrations`,
      migrationLockTableName: 'migration_lock',
    }).migrateToLatest();
    if (error !== undefined) throw new Error(`Could not migrate the ${owner} tables`, { cause: error });
  }

  protected abstract within(transaction: Kysely<unknown>): Database;
}

export function conflictClause(table: string, onConflict: OnConflict | undefined): string {
  if (!onConflict) return '';
  const { key, replace = [], add = [] } = onConflict;
  const updates = [
    ...replace.map((column) => `"${column}" = excluded."${column}"`),
    ...add.map((column) => `"${column}" = "${table}"."${column}" + excluded."${column}"`),
  ];
  return `on conflict (${quoted(key)}) do ${updates.length > 0 ? `update set ${updates.join(', ')}` : 'nothing'}`;
}

export function quoted(columns: readonly string[]): string {
  return columns.map((column) => `"${column}"`).join(', ');
}
