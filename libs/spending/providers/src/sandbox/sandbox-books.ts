import { randomBytes } from 'node:crypto';
import { sql } from 'kysely';
import { Batcher, type Database, type Migrations, type Page, paged, type PageRequest } from '#core/database';
import type { RefundOrder } from '../provider.js';

const MAX_CHARGES_PER_SYNC = 1_000;

export type ChargeStatus = 'succeeded' | 'declined' | 'cancelled';

export interface ChargeRow {
  payment_id: string;
  user_key: string;
  merchant_id: string;
  agent_id: string | null;
  reference: string | null;
  quote_id: string | null;
  amount_minor: number;
  currency: string;
  status: ChargeStatus;
  at: number;
}

export interface RefundRow {
  refund_id: string;
  payment_id: string;
  amount_minor: number;
  status: 'succeeded' | 'declined';
  at: number;
}

export type Charged = ChargeRow & { refunded_minor: number };

interface Tables {
  sandbox_charges: Charged;
  sandbox_refunds: RefundRow;
  /** `entry` is the charge that waits, as JSON. */
  sandbox_challenges: { payment_id: string; token: string; entry: string };
}

export const sandboxMigrations: Migrations = {
  async '001-charges-and-refunds'(db) {
    await db.schema
      .createTable('sandbox_charges')
      .addColumn('payment_id', 'text', (column) => column.primaryKey())
      .addColumn('user_key', 'text')
      .addColumn('merchant_id', 'text')
      .addColumn('amount_minor', db.integer)
      .addColumn('currency', 'text')
      .addColumn('status', 'text')
      .addColumn('at', db.integer)
      .addColumn('refunded_minor', db.integer, (column) => column.defaultTo(0))
      .execute();
    await db.schema
      .createTable('sandbox_refunds')
      .addColumn('refund_id', 'text', (column) => column.primaryKey())
      .addColumn('payment_id', 'text')
      .addColumn('amount_minor', db.integer)
      .addColumn('status', 'text')
      .addColumn('at', db.integer)
      .execute();
  },
  async '002-purchases'(db) {
    for (const column of ['agent_id', 'reference', 'quote_id'])
      await db.schema.alterTable('sandbox_charges').addColumn(column, 'text').execute();
  },
  async '003-challenges'(db) {
    await db.schema
      .createTable('sandbox_challenges')
      .addColumn('payment_id', 'text', (column) => column.primaryKey())
      .addColumn('token', 'text', (column) => column.unique())
      .addColumn('entry', 'text')
      .execute();
  },
};

/** The sandbox's own synced books. They share nothing with the ledger, so comparing the two proves something. */
export class SandboxBooks {
  private readonly charges = new Batcher((entries: ChargeRow[]) => this.insertCharges(entries), MAX_CHARGES_PER_SYNC);

  constructor(readonly db: Database) {}

  /** Only the first charge under a payment id is kept. Returns the status of that one. */
  recordCharge(entry: ChargeRow): Promise<ChargeStatus> {
    return this.charges.add(entry);
  }

  /** Keeps a charge until the user has authenticated. Returns the secret of its page, the same each time. */
  async challenge(entry: ChargeRow): Promise<string> {
    const row = { payment_id: entry.payment_id, token: randomBytes(24).toString('hex'), entry: JSON.stringify(entry) };
    await this.db.insertMany('sandbox_challenges', [row], { key: ['payment_id'] });
    const stored = this.db.tables<Tables>().selectFrom('sandbox_challenges').select('token');
    return (await stored.where('payment_id', '=', entry.payment_id).executeTakeFirstOrThrow()).token;
  }

  /** The charge that waits, or waited, behind this secret. */
  async challenged(token: string): Promise<ChargeRow | undefined> {
    const stored = this.db.tables<Tables>().selectFrom('sandbox_challenges').select('entry');
    const row = await stored.where('token', '=', token).executeTakeFirst();
    return row && (JSON.parse(row.entry) as ChargeRow);
  }

  /** Declines a refund of more than is left of the charge, as a real provider would. */
  recordRefund(
    { refundId, amountMinor, charge }: RefundOrder,
    willing: boolean,
    at: number,
  ): Promise<RefundRow['status']> {
    return this.db.transaction(async (db) => {
      const tables = db.tables<Tables>();
      const entry = {
        refund_id: refundId,
        payment_id: charge.paymentId,
        amount_minor: amountMinor,
        status: 'declined' as const,
        at,
      };
      const inserted = await tables
        .insertInto('sandbox_refunds')
        .values(entry)
        .onConflict((conflict) => conflict.doNothing())
        .executeTakeFirstOrThrow();
      if (inserted.numInsertedOrUpdatedRows === 1n && willing) {
        const { numUpdatedRows } = await tables
          .updateTable('sandbox_charges')
          .set((eb) => ({ refunded_minor: eb('refunded_minor', '+', amountMinor) }))
          .where((eb) => eb.and({ payment_id: charge.paymentId, status: 'succeeded' }))
          .where((eb) => eb(eb('refunded_minor', '+', amountMinor), '<=', eb.ref('amount_minor')))
          .executeTakeFirstOrThrow();
        if (numUpdatedRows === 1n) {
          await tables
            .updateTable('sandbox_refunds')
            .set({ status: 'succeeded' })
            .where('refund_id', '=', refundId)
            .execute();
        }
      }
      const stored = tables.selectFrom('sandbox_refunds').select('status').where('refund_id', '=', refundId);
      return (await stored.executeTakeFirstOrThrow()).status;
    });
  }

  /** The charges that moved money. A payment's id starts with its user's key, so one user's are a range. */
  list(request: PageRequest, userKey?: string): Promise<Page<Charged>> {
    const prefix = userKey === undefined ? 'pay_' : `pay_${userKey}_`;
    return paged<Charged, string>(
      request,
      prefix,
      ({ payment_id }) => payment_id,
      (after, limit) =>
        this.db
          .tables<Tables>()
          .selectFrom('sandbox_charges')
          .selectAll()
          .where('payment_id', '>', after > prefix ? after : prefix)
          .where('payment_id', '<', `${prefix}g`)
          .where('status', '=', 'succeeded')
          .orderBy('payment_id')
          .limit(limit)
          .execute(),
    );
  }

  private async insertCharges(entries: ChargeRow[]): Promise<ChargeStatus[]> {
    const inserted = await this.db.insertMany('sandbox_charges', entries, { key: ['payment_id'] });
    if (inserted === entries.length) return entries.map(({ status }) => status);
    const { rows } = await sql<Pick<ChargeRow, 'payment_id' | 'status'>>`
      select payment_id, status from ${this.db.textList(entries.map(({ payment_id }) => payment_id))}
      cross join sandbox_charges where payment_id = list.c0 and status <> 'succeeded'`.execute(this.db.tables());
    const unpaid = new Map(rows.map(({ payment_id, status }) => [payment_id, status]));
    return entries.map(({ payment_id }) => unpaid.get(payment_id) ?? 'succeeded');
  }
}
