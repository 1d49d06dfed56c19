import { type CreateTableBuilder, type Kysely, type RawBuilder, sql, type SqlBool } from 'kysely';
import { type Database, given, type Migrations, type Page, paged, type PageRequest } from '#core/database';
import { MAX_SKEW_MS } from '#core/ledger';
import type { DeliveryStatus, AttemptOutcome } from '../domain/attempts.js';
import type { NoticeKind } from '../domain/notices.js';

const DELETE_ROWS = 1_000;

export interface EndpointProgress {
  webhook_id: string;
  /** How far the feed has been read. Null stands for the endpoint's creation. */
  cursor: string | null;
  /** How many deliveries there have been, which numbers the next. */
  count: number;
  resting_until: number;
}

/** A delivery points into the log and holds no body, so that erasure need not reach it. */
export interface DeliveryRow {
  webhook_id: string;
  number: number;
  notice_id: string;
  cursor: string;
  kind: NoticeKind;
  subject_id: string;
  status: DeliveryStatus;
  /** While pending, when it is next tried. Afterwards, when it ended. */
  due_at: number;
  attempts: number;
  /** Attempts since it was last redelivered by hand. */
  tries: number;
  created_at: number;
  attempted_at: number | null;
  outcome: AttemptOutcome | null;
  response_status: number | null;
  error_code: string | null;
}

export type NewDelivery = Pick<DeliveryRow, 'notice_id' | 'cursor' | 'kind' | 'subject_id'>;
export type AttemptColumns = Pick<DeliveryRow, 'status' | 'due_at' | 'outcome' | 'response_status' | 'error_code'>;

export interface DeliveryFilter extends PageRequest {
  readonly status?: DeliveryStatus;
}

interface Tables {
  webhook_progress: EndpointProgress;
  webhook_deliveries: DeliveryRow;
}

export const outboxMigrations: Migrations = {
  async '001-outbox'(db) {
    await db.schema
      .createTable('webhook_progress')
      .addColumn('webhook_id', 'text', (column) => column.primaryKey())
      .addColumn('cursor', 'text')
      .addColumn('count', db.integer)
      .addColumn('resting_until', db.integer)
      .execute();
    let table: CreateTableBuilder<string, string> = db.schema.createTable('webhook_deliveries');
    for (const name of ['webhook_id', 'notice_id', 'cursor', 'kind', 'subject_id', 'status', 'outcome', 'error_code'])
      table = table.addColumn(name, 'text');
    for (const name of ['number', 'due_at', 'attempts', 'tries', 'created_at', 'attempted_at', 'response_status'])
      table = table.addColumn(name, db.integer);
    await table.addPrimaryKeyConstraint('webhook_deliveries_pk', ['webhook_id', 'number']).execute();
    const indexes = { due: ['status', 'due_at'], status: ['status', 'number'], notice: ['notice_id'] };
    for (const [name, columns] of Object.entries(indexes)) {
      const index = db.schema.createIndex(`webhook_deliveries_by_${name}`).on('webhook_deliveries');
      await index.columns(['webhook_id', ...columns]).execute();
    }
  },
};

/** What each endpoint has been sent. The log cannot give that back, so it is kept beside the vault and never rebuilt. */
export class Outbox {
  private readonly tables: Kysely<Tables>;

  constructor(private readonly db: Database) {
    this.tables = db.tables<Tables>();
  }

  async open(webhook_id: string): Promise<void> {
    await this.db.insertMany('webhook_progress', [{ webhook_id, cursor: null, count: 0, resting_until: 0 }]);
  }

  /** The progress row is deleted first, because no worker can add a delivery without it. */
  async drop(webhookId: string): Promise<void> {
    await this.tables.deleteFrom('webhook_progress').where('webhook_id', '=', webhookId).execute();
    for (let more = true; more;) more = await this.deleteSome(webhookId, sql<SqlBool>`true`);
  }

  progress(webhookId: string): Promise<EndpointProgress | undefined> {
    return this.tables
      .selectFrom('webhook_progress')
      .selectAll()
      .where('webhook_id', '=', webhookId)
      .executeTakeFirst();
  }

  /** Moves the cursor and adds the deliveries, or does neither when another worker was first. */
  add(from: EndpointProgress, cursor: string, deliveries: readonly NewDelivery[], now: number): Promise<void> {
    const { webhook_id, count } = from;
    const unsent = { status: 'pending', due_at: now, attempts: 0, tries: 0, created_at: now };
    const rows = deliveries.map((delivery, index) => ({ webhook_id, number: count + index, ...delivery, ...unsent }));
    return this.db.transaction(async (db) => {
      const { numUpdatedRows } = await db
        .tables<Tables>()
        .updateTable('webhook_progress')
        .set({ cursor, count: count + rows.length })
        .where((eb) => eb.and({ webhook_id, cursor: from.cursor }))
        .executeTakeFirstOrThrow();
      if (numUpdatedRows === 1n) await db.insertMany('webhook_deliveries', rows);
    });
  }

  /** Claims due deliveries by postponing them to `until`, when they come due again if this worker has died. */
  claim(webhookId: string, limit: number, now: number, until: number): Promise<DeliveryRow[]> {
    const wasDatedAhead = sql`due_at > ${now + MAX_SKEW_MS} and coalesce(attempted_at, created_at) > ${now + MAX_SKEW_MS}`;
    const isDue = sql<SqlBool>`webhook_id = ${webhookId} and status = 'pending'
      and (due_at <= ${now} or ${wasDatedAhead})`;
    const first = this.tables.selectFrom('webhook_deliveries').select('number').where(isDue).orderBy('due_at');
    return this.tables
      .updateTable('webhook_deliveries')
      .set((eb) => ({ due_at: until, attempted_at: now, attempts: eb('attempts', '+', 1), tries: eb('tries', '+', 1) }))
      .where('number', 'in', first.limit(limit))
      .where(isDue)
      .returningAll()
      .execute();
  }

  /** A result counts only while its claim stands: the delivery may since have been claimed again, or redelivered. */
  settle(results: readonly (readonly [DeliveryRow, AttemptColumns])[]): Promise<void> {
    return this.db.transaction(async (db) => {
      for (const [{ webhook_id, number, due_at }, result] of results) {
        const update = db.tables<Tables>().updateTable('webhook_deliveries').set(result);
        await update.where((eb) => eb.and({ webhook_id, number, due_at })).execute();
      }
    });
  }

  async pauseUntil(webhookId: string, resting_until: number): Promise<void> {
    await this.tables
      .updateTable('webhook_progress')
      .set({ resting_until })
      .where('webhook_id', '=', webhookId)
      .execute();
  }

  /** Makes the deliveries due now and restarts their schedule of retries. Returns how many there were. */
  async redeliver(which: Partial<DeliveryRow> & { webhook_id: string }, now: number): Promise<number> {
    const { numUpdatedRows } = await this.tables
      .updateTable('webhook_deliveries')
      .set({ status: 'pending', due_at: now, tries: 0 })
      .where((eb) => eb.and(which))
      .executeTakeFirstOrThrow();
    await this.pauseUntil(which.webhook_id, 0);
    return Number(numUpdatedRows);
  }

  async forgetEnded(webhookId: string, before: number): Promise<void> {
    await this.deleteSome(webhookId, sql<SqlBool>`status in ('delivered', 'failed') and due_at < ${before}`);
  }

  find(webhook_id: string, notice_id: string): Promise<DeliveryRow | undefined> {
    const all = this.tables.selectFrom('webhook_deliveries').selectAll();
    return all.where((eb) => eb.and({ webhook_id, notice_id })).executeTakeFirst();
  }

  /** Newest first. */
  list(webhook_id: string, { status, ...request }: DeliveryFilter): Promise<Page<DeliveryRow>> {
    const query = this.tables
      .selectFrom('webhook_deliveries')
      .selectAll()
      .where((eb) => eb.and(given({ webhook_id, status })))
      .orderBy('number', 'desc');
    const fetch = (before: number, limit: number): Promise<DeliveryRow[]> =>
      query.where('number', '<', before).limit(limit).execute();
    return paged<DeliveryRow, number>(request, Number.MAX_SAFE_INTEGER, ({ number }) => number, fetch);
  }

  async count(webhook_id: string, status: DeliveryStatus): Promise<number> {
    const { count } = await this.tables
      .selectFrom('webhook_deliveries')
      .select((eb) => eb.fn.countAll().as('count'))
      .where((eb) => eb.and({ webhook_id, status }))
      .executeTakeFirstOrThrow();
    return Number(count);
  }

  /** Deletes a limited number of rows, to keep the transaction short. True when there may be more. */
  private async deleteSome(webhookId: string, condition: RawBuilder<SqlBool>): Promise<boolean> {
    const some = this.tables.selectFrom('webhook_deliveries').select('number').where('webhook_id', '=', webhookId);
    const { numDeletedRows } = await this.tables
      .deleteFrom('webhook_deliveries')
      .where('webhook_id', '=', webhookId)
      .where('number', 'in', some.where(condition).limit(DELETE_ROWS))
      .executeTakeFirstOrThrow();
    return numDeletedRows === BigInt(DELETE_ROWS);
  }
}
