import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import type { TimeRange } from '#core/database';
import { ReadModels } from '#core/projections';
import type { Payment } from '../domain/payment.js';
import { storedPayments } from '../read-models/payments-projection.js';
import type { PaymentTables } from '../read-models/tables.js';

const PAGE_ROWS = 1_000;

interface Account {
  readonly provider: string;
  readonly account: string;
}

interface Row {
  at: number;
  id: string;
  state: string;
}

/** The payments that went through a provider account, for reconciliation. It does not wait for the read model. */
@Injectable()
export class AccountPayments {
  constructor(private readonly models: ReadModels) {}

  /** When the first payment of any account was proposed. */
  async firstAt(): Promise<number | undefined> {
    const payments = this.models.db.tables<PaymentTables>().selectFrom('payments');
    const { at } = await payments.select(({ fn }) => fn.min<number | null>('at').as('at')).executeTakeFirstOrThrow();
    return at ?? undefined;
  }

  /** Pages of the payments made or refunded in the range, then of all with an open outcome. A payment may repeat. */
  async *during(account: Account, { from, to }: Required<TimeRange>): AsyncGenerator<Payment[]> {
    const made = sql`select at, position as id, state from payments`;
    const refunded = sql`
      select refunds.at, refunds.position as id, state from refunds cross join payments where payments.position = payment_position`;
    for (const source of [made, refunded]) {
      for (let after: { at: number; id: unknown } | undefined = { at: from, id: -1 }; after;) {
        const { rows }: { rows: Row[] } = await sql<Row>`
          select * from (${source}) as source
          where at >= ${after.at} and (at, id) > (${after.at}, ${after.id}) and at < ${to}
          order by at, id limit ${PAGE_ROWS}`.execute(this.models.db.tables());
        yield paymentsOf(account, rows);
        after = rows[PAGE_ROWS - 1];
      }
    }
    for (let after: string | undefined = ''; after !== undefined;) {
      const { rows }: { rows: Row[] } = await sql<Row>`
        select open_work.id, state from open_work cross join payments
        where position = payment_position and open_work.id > ${after}
        order by open_work.id limit ${PAGE_ROWS}`.execute(this.models.db.tables());
      yield paymentsOf(account, rows);
      after = rows[PAGE_ROWS - 1]?.id;
    }
  }

  async byIds(account: Account, ids: readonly string[]): Promise<Map<string, Payment>> {
    const rows = await storedPayments(this.models.db, ids);
    return new Map(paymentsOf(account, rows).map((payment) => [payment.intent.paymentId, payment]));
  }
}

function paymentsOf({ provider, account }: Account, rows: readonly Pick<Row, 'state'>[]): Payment[] {
  return rows
    .map(({ state }) => JSON.parse(state) as Payment)
    .filter(({ authorization: given }) => given?.route.provider === provider && given.route.account === account);
}
