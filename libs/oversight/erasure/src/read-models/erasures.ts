import type { Database } from '#core/database';
import type { ErasureEvent } from '#context/directory';
import { type RecordedCommit, userKeyOfStream } from '#core/ledger';
import type { Projection } from '#core/projections';
import type { ErasureStatus } from '../domain/erasure.js';

interface ErasureRow {
  user_key: string;
  /** The position of the request in the log. */
  position: number;
  at: number;
  status: ErasureStatus;
}

export interface HoldRow {
  id: string;
  position: number;
  at: number;
  user_key: string;
  sealed_reason: string;
  /** The actor, as JSON. */
  placed_by: string;
  released_at: number | null;
}

export interface ErasureTables {
  erasures: ErasureRow;
  legal_holds: HoldRow;
}

const STATUS_AFTER = { ErasureRequested: 'deferred', UserErased: 'erasing', ErasureCompleted: 'erased' } as const;

function change(
  db: Database,
  event: ErasureEvent,
  { stored: { stream, position }, context: { at, actor } }: RecordedCommit,
): Promise<unknown> | undefined {
  switch (event.type) {
    case 'ErasureRequested':
    case 'UserErased':
    case 'ErasureCompleted': {
      const row: ErasureRow = { user_key: userKeyOfStream(stream), position, at, status: STATUS_AFTER[event.type] };
      return db.insertMany('erasures', [row], { key: ['user_key'], replace: ['status'] });
    }
    case 'ErasureWithdrawn':
      return db
        .tables<ErasureTables>()
        .deleteFrom('erasures')
        .where('user_key', '=', userKeyOfStream(stream))
        .execute();
    case 'LegalHoldPlaced': {
      const placed = { id: event.holdId, position, at, user_key: userKeyOfStream(stream), released_at: null };
      const row: HoldRow = { ...placed, sealed_reason: event.sealedReason, placed_by: JSON.stringify(actor[0]) };
      return db.insertMany('legal_holds', [row]);
    }
    case 'LegalHoldReleased': {
      const holds = db.tables<ErasureTables>().updateTable('legal_holds');
      return holds.set({ released_at: at }).where('id', '=', event.holdId).execute();
    }
    default:
      return undefined;
  }
}

/** Finds the erasures and legal holds. What an erasure waits for is asked of its stream. */
export const erasuresProjection: Projection<ErasureEvent> = {
  name: 'erasures',
  version: '1',
  tables: ['erasures', 'legal_holds'],
  migrations: {
    async '001-erasures-and-holds'(db) {
      await db.schema
        .createTable('erasures')
        .addColumn('user_key', 'text', (column) => column.primaryKey())
        .addColumn('position', db.integer)
        .addColumn('at', db.integer)
        .addColumn('status', 'text')
        .execute();
      await db.schema.createIndex('erasures_by_time').on('erasures').column('at').execute();
      await db.schema.createIndex('erasures_by_status').on('erasures').columns(['status', 'user_key']).execute();
      await db.schema
        .createTable('legal_holds')
        .addColumn('id', 'text', (column) => column.primaryKey())
        .addColumn('position', db.integer)
        .addColumn('at', db.integer)
        .addColumn('user_key', 'text')
        .addColumn('sealed_reason', 'text')
        .addColumn('placed_by', 'text')
        .addColumn('released_at', db.integer)
        .execute();
      await db.schema.createIndex('legal_holds_by_time').on('legal_holds').column('at').execute();
      await db.schema.createIndex('legal_holds_by_user').on('legal_holds').column('user_key').execute();
    },
  },
  async apply(db, commits) {
    for (const commit of commits) {
      for (const event of commit.events) {
        const writing = change(db, event, commit);
        if (writing) await writing;
      }
    }
  },
};
