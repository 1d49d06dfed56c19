import type { Kysely } from 'kysely';
import { type Database, mapPage, type Migrations, type Page, paged, type PageRequest } from '#core/database';
import type { Checkpoint } from '#core/proofs';
import { toIso } from '#core/time';

export interface CheckpointRow extends Checkpoint {
  sequence: number;
  signed_at: number;
  /** The last restore before it was signed, or 0. */
  restored_at: number;
  /** 1 once a restore has lost commits that it covers. */
  lost: number;
}

/** How far the service has got with reading its log again. */
interface CheckRow {
  checked_at: number | null;
  fault: string | null;
  /** The pass that is under way goes on from this tile, until it has covered `pass_size` commits. */
  next_tile: number;
  pass_size: number | null;
  passed_at: number | null;
  passed_size: number;
}

interface Tables {
  signed_checkpoints: CheckpointRow;
  log_check: CheckRow;
}

export const checkpointMigrations: Migrations = {
  async '001-checkpoints'(db) {
    await db.schema
      .createTable('signed_checkpoints')
      .addColumn('sequence', db.integer, (column) => column.primaryKey())
      .addColumn('signed_at', db.integer)
      .addColumn('restored_at', db.integer)
      .addColumn('lost', db.integer)
      .addColumn('origin', 'text')
      .addColumn('size', db.integer)
      .addColumn('root', 'text')
      .addColumn('note', 'text')
      .execute();
    await db.schema
      .createTable('log_check')
      .addColumn('checked_at', db.integer)
      .addColumn('fault', 'text')
      .addColumn('next_tile', db.integer)
      .addColumn('pass_size', db.integer)
      .addColumn('passed_at', db.integer)
      .addColumn('passed_size', db.integer)
      .execute();
    await db.insertMany('log_check', [{ next_tile: 0, passed_size: 0 }]);
  },
};

export interface CheckpointView {
  readonly origin: string;
  readonly treeSize: number;
  readonly rootHash: string;
  readonly signedAt: string;
  readonly lostInRestore: boolean;
  readonly note: string;
}

export function viewOfCheckpoint({ origin, size, root, signed_at, lost, note }: CheckpointRow): CheckpointView {
  return { origin, treeSize: size, rootHash: root, signedAt: toIso(signed_at), lostInRestore: lost === 1, note };
}

/**
 * Every checkpoint ever signed, in the vault's database. Kept in the log, they would vanish with a cut tail, and the
 * service would sign the fork without knowing.
 */
export class CheckpointStore {
  private readonly tables: Kysely<Tables>;

  /** `db` must sync its commits. */
  constructor(private readonly db: Database) {
    this.tables = db.tables<Tables>();
  }

  /** The newest checkpoint that no restore has lost, optionally before a sequence number. */
  latest(before: number = Number.MAX_SAFE_INTEGER): Promise<CheckpointRow | undefined> {
    return this.tables
      .selectFrom('signed_checkpoints')
      .selectAll()
      .where('sequence', '<', before)
      .where('lost', '=', 0)
      .orderBy('sequence', 'desc')
      .limit(1)
      .executeTakeFirst();
  }

  /** Returns false if another instance took the sequence number first. It marks as lost those after the one that it extends. */
  add(row: CheckpointRow, extendedSequence: number): Promise<boolean> {
    return this.db.transaction(async (db) => {
      if ((await db.insertMany('signed_checkpoints', [row], { key: ['sequence'] })) === 0) return false;
      await db
        .tables<Tables>()
        .updateTable('signed_checkpoints')
        .set({ lost: 1 })
        .where('sequence', '>', extendedSequence)
        .where('sequence', '<', row.sequence)
        .execute();
      return true;
    });
  }

  /** Newest first. */
  async list(request: PageRequest): Promise<Page<CheckpointView>> {
    const query = this.tables.selectFrom('signed_checkpoints').selectAll().orderBy('sequence', 'desc');
    const page = await paged<CheckpointRow, number>(
      request,
      Number.MAX_SAFE_INTEGER,
      ({ sequence }) => sequence,
      (before, limit) => query.where('sequence', '<', before).limit(limit).execute(),
    );
    return mapPage(page, viewOfCheckpoint);
  }

  check(): Promise<CheckRow> {
    return this.tables.selectFrom('log_check').selectAll().executeTakeFirstOrThrow();
  }

  async recordCheck(changes: Partial<CheckRow>): Promise<void> {
    await this.tables.updateTable('log_check').set(changes).execute();
  }
}
