import { sql } from 'kysely';
import type { Migrations } from '#core/database';
import { LargeTable } from '#core/projections';

export type JobName = 'settlement' | 'expiry' | 'transfers';

export interface PaymentRow {
  /** Of the commit that recorded the intent. */
  position: number;
  at: number;
  id: string;
  user_key: string;
  agent_id: string;
  merchant_id: string;
  reference: string | null;
  currency: string;
  amount_minor: number;
  status: string;
  /** The folded payment, as JSON. */
  state: string;
}

export const paymentsTable = new LargeTable<PaymentRow>('payments', ['id', 'user_key', 'reference']);

export interface RefundRow {
  position: number;
  at: number;
  id: string;
  payment_id: string;
  payment_position: number;
  user_key: string;
  status: string;
}

export interface SpendingRow {
  period: 'day' | 'month';
  /** The local date on which the user's day or month began. */
  date: string;
  user_key: string;
  currency: string;
  amount_minor: number;
  /** The part of it that is not real money. */
  sandbox_minor: number;
  payments: number;
}

/** One row for each payment or refund that is still open, so the table is as small as the work. */
export interface OpenRow {
  id: string;
  payment_position: number;
  /** Null when only the host can move it on. */
  job: JobName | null;
  due_at: number;
  unknown_since: number | null;
}

export interface PaymentTables {
  payments: PaymentRow;
  refunds: RefundRow;
  spending: SpendingRow;
  open_work: OpenRow;
}

export const paymentMigrations: Migrations = {
  async '001-payments'(db) {
    await db.schema
      .createTable('payments')
      .addColumn('position', db.integer, (column) => column.primaryKey())
      .addColumn('at', db.integer)
      .addColumn('id', 'text')
      .addColumn('user_key', 'text')
      .addColumn('agent_id', 'text')
      .addColumn('merchant_id', 'text')
      .addColumn('reference', 'text')
      .addColumn('currency', 'text')
      .addColumn('amount_minor', db.integer)
      .addColumn('status', 'text')
      .addColumn('id_slot', db.integer)
      .addColumn('user_key_slot', db.integer)
      .addColumn('reference_slot', db.integer)
      .addColumn('state', 'text')
      .execute();
    await db.schema.createIndex('payments_by_id').on('payments').column('id_slot').execute();
    await db.schema.createIndex('payments_by_time').on('payments').column('at').execute();
    await db.schema.createIndex('payments_by_user').on('payments').columns(['user_key_slot', 'at']).execute();
    for (const column of ['agent_id', 'merchant_id', 'currency', 'status']) {
      await db.schema.createIndex(`payments_by_${column}`).on('payments').columns([column, 'at']).execute();
    }
    await db.schema
      .createIndex('payments_by_reference')
      .on('payments')
      .columns(['reference_slot', 'at'])
      .where(sql.ref('reference_slot'), 'is not', null)
      .execute();
  },
  async '002-refunds'(db) {
    await db.schema
      .createTable('refunds')
      .addColumn('position', db.integer, (column) => column.primaryKey())
      .addColumn('at', db.integer)
      .addColumn('id', 'text', (column) => column.unique())
      .addColumn('payment_id', 'text')
      .addColumn('payment_position', db.integer)
      .addColumn('user_key', 'text')
      .addColumn('status', 'text')
      .execute();
    await db.schema.createIndex('refunds_by_time').on('refunds').column('at').execute();
    for (const column of ['payment_id', 'user_key', 'status']) {
      await db.schema.createIndex(`refunds_by_${column}`).on('refunds').columns([column, 'at']).execute();
    }
  },
  async '003-spending'(db) {
    await db.schema
      .createTable('spending')
      .addColumn('period', 'text')
      .addColumn('date', 'text')
      .addColumn('user_key', 'text')
      .addColumn('currency', 'text')
      .addColumn('amount_minor', db.integer)
      .addColumn('sandbox_minor', db.integer)
      .addColumn('payments', db.integer)
      .addPrimaryKeyConstraint('spending_pk', ['period', 'date', 'user_key', 'currency'])
      .modifyEnd(db.clustered)
      .execute();
    await db.schema.createIndex('spending_by_user').on('spending').columns(['user_key', 'period', 'date']).execute();
  },
  async '004-open-work'(db) {
    await db.schema
      .createTable('open_work')
      .addColumn('id', 'text', (column) => column.primaryKey())
      .addColumn('payment_position', db.integer)
      .addColumn('job', 'text')
      .addColumn('due_at', db.integer)
      .addColumn('unknown_since', db.integer)
      .execute();
    await db.schema.createIndex('open_work_by_time').on('open_work').columns(['job', 'due_at', 'id']).execute();
  },
};
