import { rename, writeFile } from 'node:fs/promises';
import { setImmediate } from 'node:timers/promises';
import { sql } from 'kysely';
import type { Database } from '#core/database';
import { toDecimal } from '#core/money';
import { DAY_MS, toIso } from '#core/time';
import type { ChargeOrder, RefundOrder } from '../provider.js';
import type { Activity, BillRequest, BillResult, ListedRecord, RecordPage, RecordQuery, Records } from '../records.js';
import type { ChargeRow, ChargeStatus } from './sandbox-books.js';

const PAGE_ROWS = 1_000;

const BILL_HEADER =
  'balance_transaction_id,created_utc,currency,gross,fee,net,reporting_category,source_id,payment_intent_id,' +
  'payment_metadata[paymentId],refund_metadata[refundId]\n';

interface RecordRow extends Partial<Pick<ChargeRow, 'merchant_id' | 'agent_id' | 'reference' | 'quote_id'>> {
  id: string;
  payment_id: string;
  amount_minor: number;
  currency: string;
  status: ChargeStatus;
  at: number;
}

const RECORD_ROWS = {
  charge: sql`(select payment_id as id, sandbox_charges.* from sandbox_charges) as entries`,
  refund: sql`(
    select refund_id as id, refund.payment_id, refund.amount_minor, currency, refund.status, refund.at
    from sandbox_refunds as refund cross join sandbox_charges as charge where charge.payment_id = refund.payment_id
  ) as entries`,
};

function recordOf(
  kind: RecordQuery['kind'],
  { id, payment_id, amount_minor, currency, status, at, merchant_id, agent_id, reference, quote_id }: RecordRow,
): ListedRecord {
  const outcomes = {
    succeeded: { status: 'succeeded', providerRef: id },
    declined: { status: 'failed', code: kind === 'charge' ? 'card_declined' : 'refund_declined' },
    cancelled: { status: 'cancelled' },
  } as const;
  return {
    kind,
    providerRef: id,
    statementRef: id,
    paymentId: payment_id,
    refundId: kind === 'refund' ? id : undefined,
    amountMinor: amount_minor,
    currency,
    outcome: outcomes[status],
    createdAt: at,
    purchase: {
      merchantId: merchant_id,
      agentId: agent_id ?? undefined,
      reference: reference ?? undefined,
      quoteId: quote_id ?? undefined,
    },
  };
}

function billLine(record: ListedRecord): string {
  const { kind, providerRef, paymentId, refundId, amountMinor, currency, createdAt } = record;
  const gross = toDecimal({ amountMinor: kind === 'charge' ? amountMinor : -amountMinor, currency });
  const cells = [`txn_${providerRef}`, toIso(createdAt), currency, gross, 0, gross, kind, providerRef];
  return `${[...cells, paymentId, paymentId, refundId].join(',')}\n`;
}

/** What the sandbox's books say, as a real provider's API and statement would show it. */
export class SandboxRecords implements Records {
  constructor(private readonly db: Database) {}

  async lookUp(order: ChargeOrder | RefundOrder): Promise<ListedRecord | undefined> {
    const [kind, id] =
      'refundId' in order ? (['refund', order.refundId] as const) : (['charge', order.paymentId] as const);
    const { rows } = await sql<RecordRow>`select * from ${RECORD_ROWS[kind]} where id = ${id}`.execute(
      this.db.tables(),
    );
    return rows[0] && recordOf(kind, rows[0]);
  }

  /** Pages through all of the books by id, since an index by time would slow every charge. */
  async list({ kind, from, to, cursor = '' }: RecordQuery): Promise<RecordPage> {
    const { rows } = await sql<RecordRow>`
      select * from ${RECORD_ROWS[kind]} where id > ${cursor} order by id limit ${PAGE_ROWS}`.execute(this.db.tables());
    const wanted = rows.filter(
      ({ at, status }) => from <= at && at < to && (kind === 'refund' || status === 'succeeded'),
    );
    return { items: wanted.map((entry) => recordOf(kind, entry)), nextCursor: rows[PAGE_ROWS - 1]?.id };
  }

  /** The charges that wait for the user to authenticate. Their links can still take the money. */
  async activity({ from, to }: Pick<RecordQuery, 'from' | 'to'>): Promise<Activity[]> {
    const { rows } = await sql<{ entry: string }>`
      select entry from sandbox_challenges as challenge
      where not exists (select 1 from sandbox_charges where payment_id = challenge.payment_id)`.execute(
      this.db.tables(),
    );
    return rows
      .map(({ entry }) => JSON.parse(entry) as ChargeRow)
      .filter(({ at }) => from <= at && at < to)
      .map((entry) => ({
        ...recordOf('charge', { ...entry, id: entry.payment_id }),
        outcome: { status: 'unknown', code: 'authentication_required' },
      }));
  }

  /** A UTC day, so far, in the layout of Stripe's itemized report. The sandbox charges no fees. */
  async downloadBill({ day, file }: BillRequest): Promise<BillResult> {
    const total = { bytes: 0 };
    await writeFile(`${file}.part`, this.bill(Date.parse(day), total), { mode: 0o600 });
    await rename(`${file}.part`, file);
    return { status: 'downloaded', ...total };
  }

  private async *bill(from: number, total: { bytes: number }): AsyncGenerator<string> {
    total.bytes += BILL_HEADER.length;
    yield BILL_HEADER;
    for (const kind of ['charge', 'refund'] as const) {
      let cursor: string | undefined;
      do {
        const page = await this.list({ kind, from, to: from + DAY_MS, cursor });
        const text = page.items
          .filter(({ outcome }) => outcome.status === 'succeeded')
          .map(billLine)
          .join('');
        total.bytes += text.length;
        await setImmediate();
        yield text;
        cursor = page.nextCursor;
      } while (cursor !== undefined);
    }
  }
}
