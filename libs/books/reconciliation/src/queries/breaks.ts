import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import type { Book, ProviderAccount, ReportedBreaks } from '#books/journal';
import type { Period } from '#books/statements';
import type { Page } from '#core/database';
import { ID_PART_LENGTH, Ledger, streamId } from '#core/ledger';
import { ReadModels } from '#core/projections';
import { Clock, toIso } from '#core/time';
import { Vault } from '#core/vault';
import { PAYMENT_ID } from '#spending/payments';
import { type Break, type BreakKind, getBreak, streamOfBreak } from '../domain/breaks.js';
import { reconciliationProjection } from '../read-models/reconciliation-projection.js';
import type { ReconciliationTables } from '../read-models/tables.js';
import { type Filter, newestFirst } from './newest-first.js';
import { type BreakView, breakView, type NoteView } from './views.js';

const PAGE_ROWS = 1_000;

interface BreakFilter extends Filter {
  readonly kind?: BreakKind;
  readonly paymentId?: string;
}

@Injectable()
export class Breaks {
  constructor(
    private readonly ledger: Ledger,
    private readonly models: ReadModels,
    private readonly vault: Vault,
    private readonly clock: Clock,
  ) {}

  async list(filter: BreakFilter): Promise<Page<BreakView>> {
    const columns = { kind: filter.kind, concerns: filter.paymentId };
    const { items, nextCursor } = await newestFirst<Break>(this.models, 'breaks', filter, columns);
    return { items: await Promise.all(items.map((state) => this.view(state))), nextCursor };
  }

  async get(breakId: string): Promise<BreakView> {
    return this.view(await this.read(breakId));
  }

  async read(breakId: string): Promise<Break> {
    return this.ledger.read(streamOfBreak(breakId), (stream) => getBreak(stream, breakId));
  }

  /** The ids of the breaks about one user's payments, oldest first. */
  async idsOfUser(userKey: string): Promise<string[]> {
    const paymentId = (digit: string): string => streamId(PAYMENT_ID.prefix, userKey, digit.repeat(ID_PART_LENGTH));
    const db = (await this.models.fresh(reconciliationProjection)).tables<ReconciliationTables>();
    const own = db.selectFrom('breaks').where((eb) => eb.between('concerns', paymentId('0'), paymentId('f')));
    return (await own.select('id').orderBy('at').execute()).map(({ id }) => id);
  }

  /** Totals of a book's breaks about money that moved, or should have, in the period. */
  async totals(book: Book, { from, to }: Period): Promise<ReportedBreaks[]> {
    const db = await this.models.fresh(reconciliationProjection);
    const { rows } = await sql<ReportedBreaks>`
      select provider, kind, status, currency, count(*) as count, cast(sum(difference_minor) as bigint) as "differenceMinor"
      from breaks where sandbox = ${Number(book === 'sandbox')} and at >= ${from} and at < ${to}
      group by provider, kind, status, currency order by provider, kind, status, currency`.execute(db.tables());
    return rows;
  }

  /** Pages of the ids of the account's payments that have an open break. It does not wait for the read model. */
  async *paymentsWithOpen({ provider, account }: ProviderAccount): AsyncGenerator<string[]> {
    type Row = Pick<ReconciliationTables['breaks'], 'at' | 'id' | 'concerns'>;
    for (let after: Omit<Row, 'concerns'> | undefined = { at: -1, id: '' }; after;) {
      const { rows }: { rows: Row[] } = await sql<Row>`
        select at, id, concerns from breaks
        where status = 'open' and (at, id) > (${after.at}, ${after.id}) and provider = ${provider} and account = ${account}
        order by at, id limit ${PAGE_ROWS}`.execute(this.models.db.tables());
      yield rows.map(({ concerns }) => concerns);
      after = rows[PAGE_ROWS - 1];
    }
  }

  /** The account's breaks about these payments, of any status. It does not wait for the read model. */
  async ofPayments({ provider, account }: ProviderAccount, paymentIds: readonly string[]): Promise<Break[]> {
    const { db } = this.models;
    const { rows } = await sql<{ state: string }>`
      select state from ${db.textList(paymentIds)} cross join breaks
      where concerns = list.c0 and provider = ${provider} and account = ${account}`.execute(db.tables());
    return rows.map(({ state }) => JSON.parse(state) as Break);
  }

  async view(state: Break): Promise<BreakView> {
    const open = async ({ sealed, sealedFor, by, at }: Break['notes'][number]): Promise<NoteView> => {
      const text = (await this.vault.find(sealedFor))?.tryOpen(sealed, state.facts.breakId) ?? null;
      return { text, by, at: toIso(at) };
    };
    return breakView(state, await Promise.all(state.notes.map(open)), this.clock.now());
  }
}
