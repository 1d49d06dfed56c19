import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import { given, type Page, paged, pagedByTime, type PageRequest, type TimeRange } from '#core/database';
import { Users } from '#context/directory';
import type { Money } from '#core/money';
import { ReadModels } from '#core/projections';
import { Clock } from '#core/time';
import type { Payment, PaymentStatus } from '../domain/payment.js';
import type { RefundStatus } from '../domain/refund.js';
import { paymentsProjection } from '../read-models/payments-projection.js';
import { paymentsTable, type PaymentTables, type SpendingRow } from '../read-models/tables.js';
import { PaymentPresenter } from './payment-presenter.js';
import type { PaymentView, RefundView } from './views.js';

interface PaymentFilter extends PageRequest, TimeRange {
  readonly userKey?: string;
  readonly agentId?: string;
  readonly merchantId?: string;
  readonly reference?: string;
  readonly currency?: string;
  readonly status?: PaymentStatus;
}

interface RefundFilter extends PageRequest, TimeRange {
  readonly userKey?: string;
  readonly paymentId?: string;
  readonly status?: RefundStatus;
}

interface SpendingFilter extends PageRequest {
  readonly period: 'day' | 'month';
  readonly userKey?: string;
  readonly currency?: string;
  /** Local dates, both inclusive. */
  readonly fromDate?: string;
  readonly toDate?: string;
}

export interface SpendingView extends Money {
  readonly userId: string | null;
  readonly date: string;
  readonly sandboxMinor: number;
  readonly payments: number;
}

/** Filtered, paged queries over the payments read model. */
@Injectable()
export class PaymentSearch {
  constructor(
    private readonly models: ReadModels,
    private readonly users: Users,
    private readonly presenter: PaymentPresenter,
    private readonly clock: Clock,
  ) {}

  async payments(filter: PaymentFilter): Promise<Page<PaymentView>> {
    const { userKey, agentId, merchantId, reference, currency, status } = filter;
    const parties = { merchant_id: merchantId, agent_id: agentId, currency };
    // Nearly every payment is executed, and any other status is the rarest thing to look for.
    const others = status === 'executed' ? { ...parties, status } : { status, ...parties };
    const query = (await this.models.fresh(paymentsProjection))
      .tables<PaymentTables>()
      .selectFrom('payments')
      .select(['at', 'position', 'user_key as userKey', 'state'])
      .where(paymentsTable.matching({ reference, user_key: userKey, ...others }));
    const { items, nextCursor } = await pagedByTime(filter, query);
    const named = await this.users.named(items);
    return {
      items: named.map(({ state, userId }) => this.presenter.payment(JSON.parse(state) as Payment, userId)),
      nextCursor,
    };
  }

  async refunds(filter: RefundFilter): Promise<Page<RefundView>> {
    const query = (await this.models.fresh(paymentsProjection))
      .tables<PaymentTables>()
      .selectFrom('refunds')
      .select(['at', 'position', 'id'])
      .select((eb) =>
        eb
          .selectFrom('payments')
          .select('state')
          .whereRef('payments.position', '=', 'refunds.payment_position')
          .as('state'),
      )
      .where((eb) => eb.and(given({ user_key: filter.userKey, payment_id: filter.paymentId, status: filter.status })));
    const { items, nextCursor } = await pagedByTime(filter, query);
    const views = items.flatMap(({ id, state }) => {
      const payment = JSON.parse(state ?? '') as Payment;
      return payment.refunds
        .filter(({ refundId }) => refundId === id)
        .map((refund) => this.presenter.refund(refund, payment));
    });
    return { items: views, nextCursor };
  }

  /** What counts against the limits, oldest first. */
  async spending(filter: SpendingFilter): Promise<Page<SpendingView>> {
    const { period, userKey, currency, fromDate = '', toDate = '9999' } = filter;
    const query = (await this.models.fresh(paymentsProjection))
      .tables<PaymentTables>()
      .selectFrom('spending')
      .selectAll()
      .where((eb) => eb.and(given({ period, user_key: userKey, currency })))
      .where((eb) => eb.between('date', fromDate, toDate))
      .where('payments', '>', 0)
      .orderBy(sql`date, user_key, currency`);
    const fetch = (after: string, limit: number): Promise<SpendingRow[]> => {
      const [date = '', key = '', code = ''] = after.split(' ');
      return query
        .where(sql<boolean>`(date, user_key, currency) > (${date}, ${key}, ${code})`)
        .limit(limit)
        .execute();
    };
    const { items, nextCursor } = await paged<SpendingRow, string>(
      filter,
      '',
      (row) => `${row.date} ${row.user_key} ${row.currency}`,
      fetch,
    );
    const views = items.map((row) => ({
      userKey: row.user_key,
      date: row.date,
      currency: row.currency,
      amountMinor: row.amount_minor,
      sandboxMinor: row.sandbox_minor,
      payments: row.payments,
    }));
    return { items: await this.users.named(views), nextCursor };
  }

  /** Since when the oldest unknown outcome has been unknown, and how many there are. Tolerates lag. */
  unknownOutcomes(): Promise<{ count: number; oldestSince: number | null }> {
    return this.models.db
      .tables<PaymentTables>()
      .selectFrom('open_work')
      .select(({ fn }) => [
        fn.count<number>('unknown_since').as('count'),
        fn.min<number | null>('unknown_since').as('oldestSince'),
      ])
      .where('unknown_since', '<=', this.clock.now())
      .executeTakeFirstOrThrow();
  }
}
