import type { Database } from '#core/database';
import { Refusal } from '#core/refusal';
import type { VaultTables } from './tables.js';

const PAGE_TOMBSTONES = 1_000;

/** The `master_id` of a destroyed key. It is as long as a real one, for the reason that `replaceWithTombstone` gives. */
export const DESTROYED = '----------------';

export interface Tombstone {
  /** Counts from 1, in the order in which they were committed. */
  readonly sequence: number;
  readonly subject: string;
  readonly at: number;
}

interface Tables extends VaultTables {
  vault_tombstones: Tombstone;
}

export async function createTombstones(db: Database): Promise<void> {
  await db.schema
    .createTable('vault_tombstones')
    .addColumn('sequence', db.integer, (column) => column.primaryKey())
    .addColumn('subject', 'text', (column) => column.notNull().unique())
    .addColumn('at', db.integer, (column) => column.notNull())
    .execute();
  await db.neverSample('vault_keys', 'wrapped');
}

export function keyDestroyed(): Refusal {
  return new Refusal('not_found', 'user_erased', 'The user has been erased, and their personal content with them.');
}

export async function lastSequence(db: Database): Promise<number> {
  const { last } = await db
    .tables<Tables>()
    .selectFrom('vault_tombstones')
    .select(({ fn }) => fn.max<number | null>('sequence').as('last'))
    .executeTakeFirstOrThrow();
  return last ?? 0;
}

export async function* tombstonesAfter(db: Database, sequence: number): AsyncGenerator<Tombstone> {
  const query = db.tables<Tables>().selectFrom('vault_tombstones').selectAll().orderBy('sequence');
  for (let after: number | undefined = sequence; after !== undefined;) {
    const page: Tombstone[] = await query.where('sequence', '>', after).limit(PAGE_TOMBSTONES).execute();
    yield* page;
    after = page[PAGE_TOMBSTONES - 1]?.sequence;
  }
}

/**
 * Overwrites the subject's key and deletes their secrets. The row stays, or is made, so that no key is ever inserted
 * for them again. `db` must be a transaction that holds the master row, so that sequence numbers appear in their order.
 *
 * The row keeps its exact length. SQLite then overwrites it where it lies. Deleting rows would make it move
 * their neighbours between pages, which leaves copies of those keys behind that even `secure_delete` does not clear.
 */
export async function replaceWithTombstone(db: Database, subject: string, at: number): Promise<void> {
  const tables = db.tables<Tables>();
  const row = await tables.selectFrom('vault_keys').select('wrapped').where('subject', '=', subject).execute();
  const blank = { subject, master_id: DESTROYED, wrapped: '-'.repeat(row[0]?.wrapped.length ?? 0) };
  await db.insertMany('vault_keys', [blank], { key: ['subject'], replace: ['master_id', 'wrapped'] });
  await tables.deleteFrom('vault_secrets').where('subject', '=', subject).execute();
  const tombstone = { sequence: (await lastSequence(db)) + 1, subject, at };
  await db.insertMany('vault_tombstones', [tombstone], { key: ['subject'] });
}
