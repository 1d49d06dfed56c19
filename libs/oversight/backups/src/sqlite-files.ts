import { rmSync, writeFileSync } from 'node:fs';
import BetterSqlite from 'better-sqlite3';
import type { Database, Row } from '#core/database';
import { Refusal } from '#core/refusal';
import { syncPath } from '#core/stores';

const COPY_ROWS = 500;

/** Unlike the service's own connections, this never creates a file or changes its journal mode. */
function openExisting(file: string, options: BetterSqlite.Options = {}): BetterSqlite.Database {
  try {
    return new BetterSqlite(file, { fileMustExist: true, ...options });
  } catch (cause) {
    throw new Refusal('invalid', 'store_unreadable', `${file} cannot be opened.`, {}, { cause });
  }
}

function using<Result>(connection: BetterSqlite.Database, work: (db: BetterSqlite.Database) => Result): Result {
  try {
    return work(connection);
  } finally {
    connection.close();
  }
}

/** The database as of one moment, in a single new file. Writers are not held up. If it fails, it leaves no file. */
export function snapshot(from: string, to: string): void {
  writeFileSync(to, '', { mode: 0o600, flag: 'wx' });
  try {
    copyInto(from, to);
  } catch (error) {
    rmSync(to, { force: true });
    throw error;
  }
}

function copyInto(from: string, to: string): void {
  using(openExisting(from), (db) => {
    // Without secure_delete, building the copy leaves spare copies of some rows, which erasing them later would not reach.
    db.pragma('secure_delete = ON');
    db.prepare('vacuum into ?').run(to);
  });
  syncPath(to);
  const verdict = using(openExisting(to), (db) => db.pragma('quick_check(1)', { simple: true }));
  if (verdict !== 'ok') throw new Refusal('conflict', 'store_damaged', `${from} is damaged: ${String(verdict)}`);
}

/** Overwrites a table's rows in a snapshot. A snapshot from an older release may lack the table. */
export function wipeTable(file: string, table: string): void {
  using(openExisting(file), (db) => {
    db.pragma('secure_delete = ON');
    if (db.prepare('select 1 from sqlite_schema where name = ?').get(table)) db.exec(`delete from "${table}"`);
  });
}

/** Whether anyone has the database open. In WAL mode even an idle connection holds a shared lock. */
export function isInUse(file: string): boolean {
  return using(openExisting(file, { timeout: 0 }), (db) => {
    try {
      db.pragma('locking_mode = exclusive');
      db.exec('begin exclusive; commit');
      return false;
    } catch (error) {
      if (error instanceof BetterSqlite.SqliteError && error.code.startsWith('SQLITE_BUSY')) return true;
      throw error;
    }
  });
}

/** Copies every table but the migrator's own, all or none, and returns the number of rows. `to` must be migrated. */
export async function copyTables(file: string, to: Database): Promise<number> {
  const from = openExisting(file);
  const names = (query: string, ...values: string[]): string[] =>
    from
      .prepare<string[], string>(query)
      .pluck()
      .all(...values);
  try {
    return await to.transaction(async (target) => {
      let copied = 0;
      for (const table of names(
        `select name from sqlite_schema where type = 'table' and name not like '%migration%'`,
      )) {
        const key = names('select name from pragma_table_info(?) where pk > 0', table);
        const replace = names('select name from pragma_table_info(?) where pk = 0', table);
        if (key.length === 0) await target.tables<Record<string, object>>().deleteFrom(table).execute();
        for (const rows of inPages(from.prepare<[], Row>(`select * from "${table}"`).iterate())) {
          await target.insertMany(table, rows, key.length === 0 ? undefined : { key, replace });
          copied += rows.length;
        }
      }
      return copied;
    });
  } finally {
    from.close();
  }
}

function* inPages(rows: Iterable<Row>): Generator<Row[]> {
  let page: Row[] = [];
  for (const row of rows) {
    if (page.push(row) < COPY_ROWS) continue;
    yield page;
    page = [];
  }
  yield page;
}
