import { type CreateTableBuilder, sql } from 'kysely';
import type { Migrations } from '#core/database';
import { LargeTable } from '#core/projections';
import type { AccountKey, Book } from '../domain/accounts.js';
import type { EntryKind } from '../domain/entries.js';

/** What entries are summed by, besides their day. */
interface Grouping {
  book: Book;
  currency: string;
  kind: EntryKind;
  debit: AccountKey;
  credit: AccountKey;
}

export const GROUPING = ['currency', 'kind', 'debit', 'credit'] as const;

export interface EntryRow extends Grouping {
  /** Counts entries in the log's order. */
  id: number;
  /** The day that it posts on. */
  date: string;
  /** When it happened, which for a late item is on an earlier day. */
  at: number;
  amount_minor: number;
  provider: string | null;
  payment_id: string | null;
  merchant_id: string | null;
  agent_id: string | null;
  user_key: string | null;
  reference: string;
}

export const entriesTable = new LargeTable<EntryRow>('journal_entries', ['payment_id', 'reference'], {
  reference: ({ kind }) => kind === 'refund' || kind === 'refund_failure',
});

/** A day's entries, summed once for the whole book, and once for each merchant, agent and user. */
export interface SumRow extends Grouping {
  dimension: 'day' | 'merchant' | 'agent' | 'user';
  /** The date, or the merchant's or agent's id, or the user's key. */
  subject: string;
  date: string;
  entries: number;
  amount_minor: number;
}

export const SUM_KEY = ['book', 'dimension', 'subject', 'date', ...GROUPING] as const;

export interface JournalTables {
  journal_entries: EntryRow;
  journal_sums: SumRow;
  journal_calendar: { id: number; time_zone: string; open_from: string };
  journal_periods: { period: string; report: string };
  journal_stand_ins: { key: string; entry: string };
}

type CreateTable = CreateTableBuilder<string, string>;

export const journalMigrations: Migrations = {
  async '001-journal'(db) {
    const create = (name: string, integers: readonly string[], texts: readonly string[]): CreateTable =>
      texts.reduce<CreateTable>(
        (table, column) => table.addColumn(column, 'text'),
        integers.reduce<CreateTable>(
          (table, column) => table.addColumn(column, db.integer),
          db.schema.createTable(name),
        ),
      );
    const slots = ['payment_id_slot', 'reference_slot'];
    const about = ['provider', 'payment_id', 'merchant_id', 'agent_id', 'user_key', 'reference'];
    await create('journal_entries', ['id', 'at', 'amount_minor', ...slots], ['book', 'date', ...GROUPING, ...about])
      .addPrimaryKeyConstraint('journal_entries_pk', ['id'])
      .execute();
    await db.schema.createIndex('journal_by_date').on('journal_entries').columns(['book', 'date', 'id']).execute();
    for (const slot of slots) {
      const index = db.schema.createIndex(`journal_by_${slot}`).on('journal_entries').column(slot);
      await index.where(sql.ref(slot), 'is not', null).execute();
    }
    await create('journal_sums', ['entries', 'amount_minor'], SUM_KEY)
      .addPrimaryKeyConstraint('journal_sums_pk', [...SUM_KEY])
      .modifyEnd(db.clustered)
      .execute();
    await create('journal_calendar', ['id'], ['time_zone', 'open_from'])
      .addPrimaryKeyConstraint('journal_calendar_pk', ['id'])
      .execute();
    await create('journal_periods', [], ['period', 'report'])
      .addPrimaryKeyConstraint('journal_periods_pk', ['period'])
      .execute();
  },
  async '002-stand-ins'(db) {
    await db.schema
      .createTable('journal_stand_ins')
      .addColumn('key', 'text', (column) => column.primaryKey())
      .addColumn('entry', 'text')
      .execute();
  },
};
