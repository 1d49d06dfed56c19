import { type RawBuilder, sql } from 'kysely';
import type { Database } from '#core/database';
import { type RecordedCommit, userKeyOfStream } from '#core/ledger';
import type { Projection } from '#core/projections';
import { DAY_MS } from '#core/time';
import { checkoutDueAt, isExternal } from '../domain/checkout.js';
import type { PaymentEvent } from '../domain/events.js';
import type { HistoryEvent } from '../domain/history.js';
import { countsAsSpent, evolvePayment, type Payment, type PaymentDraft } from '../domain/payment.js';
import { nextTransfer, openTransfer } from '../domain/transfers.js';
import {
  type JobName,
  type OpenRow,
  paymentMigrations,
  type PaymentRow,
  paymentsTable,
  type RefundRow,
  type SpendingRow,
} from './tables.js';

/** The request that authorized a charge nearly always finishes it. The settlement job leaves it this long to do so. */
export const RECOVER_AFTER_MS = 2_000;
/** A bank debit that is being collected counts as an unknown outcome only after this long. */
const COLLECTED_WITHIN_MS = 21 * DAY_MS;

interface Tracked {
  readonly position: number;
  readonly userKey: string;
  readonly payment: PaymentDraft;
  /** As the tables had it before this batch. */
  readonly before?: { readonly counted: boolean; readonly openIds: readonly string[] };
}

/** Payments, their refunds, daily and monthly spending, and the work that is open: one fold feeds all four. */
export const paymentsProjection: Projection<HistoryEvent> = {
  name: 'payments',
  version: '1',
  tables: ['payments', 'refunds', 'spending', 'open_work'],
  migrations: paymentMigrations,

  async apply(db, commits, insert) {
    const tracked = await loadEarlier(db, commits);
    const refundPositions = new Map<string, number>();
    for (const { stored, context, events } of commits) {
      for (const event of events) {
        if (!isOfPayment(event)) continue;
        const known = tracked.get(event.paymentId);
        const payment = evolvePayment(known?.payment, event, context);
        if (payment && !known)
          tracked.set(event.paymentId, { position: stored.position, userKey: userKeyOfStream(stored.stream), payment });
        if ('requestedBy' in event) refundPositions.set(event.refundId, stored.position);
      }
    }
    const all = [...tracked.values()];
    await insert(paymentsTable, all.map(paymentRow), { key: ['position'], replace: ['status', 'state'] });
    await db.insertMany(
      'refunds',
      all.flatMap((one) => refundRows(one, refundPositions)),
      { key: ['id'], replace: ['status'] },
    );
    await db.insertMany('spending', spendingChanges(all), {
      key: ['period', 'date', 'user_key', 'currency'],
      add: ['amount_minor', 'sandbox_minor', 'payments'],
    });
    const wereOpen = all.flatMap(({ before }) => before?.openIds ?? []);
    if (wereOpen.length > 0)
      await sql`delete from open_work where id in (select c0 from ${db.textList(wereOpen)})`.execute(db.tables());
    await db.insertMany(
      'open_work',
      all.flatMap(({ payment, position }) => openRows(payment, position)),
    );
  },
};

function isOfPayment(event: HistoryEvent): event is PaymentEvent {
  return 'paymentId' in event;
}

async function loadEarlier(
  db: Database,
  commits: readonly RecordedCommit<HistoryEvent>[],
): Promise<Map<string, Tracked>> {
  const startsHere = new Map<string, boolean>();
  for (const { events } of commits) {
    for (const event of events) {
      if (isOfPayment(event) && !startsHere.get(event.paymentId))
        startsHere.set(event.paymentId, event.type === 'IntentRecorded');
    }
  }
  const earlier = [...startsHere].filter(([, starts]) => !starts).map(([id]) => id);
  const rows = earlier.length === 0 ? [] : await storedPayments(db, earlier);
  return new Map(
    rows.map(({ id, position, user_key, state }) => {
      const payment = JSON.parse(state) as PaymentDraft;
      const before = { counted: countsAsSpent(payment), openIds: openRows(payment, position).map((row) => row.id) };
      return [id, { position, userKey: user_key, payment, before }];
    }),
  );
}

type Stored = Pick<PaymentRow, 'id' | 'position' | 'user_key' | 'state'>;

/** Most are still open, and the small table of open work finds those faster than the index by id. */
export async function storedPayments(db: Database, ids: readonly string[]): Promise<Stored[]> {
  const select = async (source: RawBuilder<unknown>): Promise<Stored[]> =>
    (await sql<Stored>`select payments.id, position, user_key, state from ${source}`.execute(db.tables())).rows;
  const list = db.textList(ids);
  const open = await select(sql`${list} cross join open_work cross join payments
    where open_work.id = list.c0 and position = payment_position`);
  const found = new Set(open.map(({ id }) => id));
  const others = ids.filter((id) => !found.has(id));
  return others.length === 0 ? open : [...open, ...(await select(paymentsTable.rowsWith(db, 'id', others)))];
}

function paymentRow({ position, userKey, payment }: Tracked): PaymentRow {
  const { paymentId, agentId, merchantId, reference = null, currency, amountMinor } = payment.intent;
  return {
    position,
    at: payment.createdAt,
    id: paymentId,
    user_key: userKey,
    agent_id: agentId,
    merchant_id: merchantId,
    reference,
    currency,
    amount_minor: amountMinor,
    status: payment.status,
    // The provider's link lets its holder act for the user, and no list shows it.
    state: JSON.stringify(payment.actionUrl === undefined ? payment : { ...payment, actionUrl: '' }),
  };
}

/** A refund from an earlier batch already has its row, and keeps the position in it. */
function refundRows({ position, userKey, payment }: Tracked, positions: Map<string, number>): RefundRow[] {
  return payment.refunds.map(({ refundId, paymentId, createdAt, status }) => ({
    position: positions.get(refundId) ?? 0,
    at: createdAt,
    id: refundId,
    payment_id: paymentId,
    payment_position: position,
    user_key: userKey,
    status,
  }));
}

function spendingChanges(all: readonly Tracked[]): SpendingRow[] {
  const rows = new Map<string, SpendingRow>();
  for (const { userKey, payment, before } of all) {
    const { authorization, intent } = payment;
    if (!authorization) continue;
    const sign = Number(countsAsSpent(payment)) - Number(before?.counted ?? false);
    for (const period of ['day', 'month'] as const) {
      const { date } = authorization[period];
      const key = `${period} ${date} ${userKey} ${intent.currency}`;
      const row = rows.get(key) ?? {
        period,
        date,
        user_key: userKey,
        currency: intent.currency,
        amount_minor: 0,
        sandbox_minor: 0,
        payments: 0,
      };
      row.amount_minor += sign * intent.amountMinor;
      if (authorization.sandbox) row.sandbox_minor += sign * intent.amountMinor;
      row.payments += sign;
      rows.set(key, row);
    }
  }
  return [...rows.values()];
}

function openRows(payment: Payment, position: number): OpenRow[] {
  const { intent, status, expiresAt = 0, authorizedAt = 0, unknownSince } = payment;
  const row = (id: string, job: JobName | null, dueAt: number, since?: number): OpenRow => ({
    id,
    payment_position: position,
    job,
    due_at: dueAt,
    unknown_since: since ?? null,
  });
  if (status === 'needs_confirmation') return [row(intent.paymentId, 'expiry', expiresAt)];
  if (status !== 'processing') {
    const open = payment.refunds.filter((refund) => refund.status === 'processing');
    const job = isExternal(payment) ? null : 'settlement';
    const rows = open.map((refund) =>
      row(refund.refundId, job, (refund.requestedAt ?? 0) + RECOVER_AFTER_MS, refund.unknownSince),
    );
    const transfer = openTransfer(payment);
    return transfer || nextTransfer(payment)
      ? [...rows, row(intent.paymentId, 'transfers', 0, transfer?.requestedAt)]
      : rows;
  }
  const since = payment.collecting ? authorizedAt + COLLECTED_WITHIN_MS : unknownSince;
  if (!isExternal(payment)) return [row(intent.paymentId, 'settlement', authorizedAt + RECOVER_AFTER_MS, since)];
  const dueAt = checkoutDueAt(payment);
  return [row(intent.paymentId, dueAt === undefined ? null : 'expiry', dueAt ?? authorizedAt, unknownSince)];
}
