import { statfsSync } from 'node:fs';
import BetterSqlite from 'better-sqlite3';
import { Outage } from './outage.js';

/** Several times the pages that an ordinary commit changes. */
const TRIAL_BYTES = 128 * 1024;
/** With less, the write-ahead log may still have room, but its pages cannot be moved to the database. */
const MIN_FREE_BYTES = 2 ** 20;

/** Finds out whether a SQLite file takes writes, by making one that is never committed. */
export class SqliteWriteCheck {
  private failure: Error | undefined;

  constructor(private readonly file: string) {}

  /** Rejects with the cause. While another connection is writing, the last answer stands. */
  run(): Promise<void> {
    try {
      if (this.file !== ':memory:') this.tryWriting();
      this.failure = undefined;
    } catch (error) {
      if (!(error as { code?: string }).code?.startsWith('SQLITE_BUSY')) this.failure = error as Error;
    }
    return this.failure ? Promise.reject(this.failure) : Promise.resolve();
  }

  private tryWriting(): void {
    const { bsize, bavail, bfree, blocks } = statfsSync(this.file);
    // Root may use the reserved blocks. Some network file systems report no size at all.
    if (blocks > 0 && bsize * (process.getuid?.() === 0 ? bfree : bavail) < MIN_FREE_BYTES)
      throw new Outage('The disk is full');
    const connection = new BetterSqlite(this.file, { fileMustExist: true, timeout: 0 });
    try {
      // With no cache the pages go to the write-ahead log at once, where the next real write takes their place.
      connection.exec(`
        pragma cache_size = 1; pragma synchronous = full; begin immediate;
        create table write_check as select zeroblob(${TRIAL_BYTES}) as filler`);
    } finally {
      // Closing rolls back.
      connection.close();
    }
  }
}
