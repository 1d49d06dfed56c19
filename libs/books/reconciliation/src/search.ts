import { Injectable } from '@nestjs/common';
import { sql } from 'kysely';
import { given, invalidCursor, mapPage, type Page, paged, type PageRequest, type TimeRange } from '#core/database';
import { ID_PART_LENGTH, Ledger, ReadModels, streamId } from '#core/ledger';
import { PAYMENT_ID } from '#spending/payments';
import type { Break, BreakKind, BreakStatus } from './domain/breaks.js';
import { getStatement, type Run, RUNS_STREAM, type Statement } from './domain/runs.js';
import { reconciliationProjection, type ReconciliationTables } from './read-model.js';
import { type RunView, runView, type StatementView, statementView } from './views.js';

export interface Filter extends PageRequest, TimeRange {
  readonly provider?: string;
  readonly status?: string;
}

export interface BreakFilter extends Filter {
  readonly status?: BreakStatus;
  readonly kind?: BreakKind;
  readonly paymentId?: string;
}

/** Lists of breaks, runs and statements, newest first. */
@Injectable()
export class ReconciliationSearch {
  constructor(
    private readonly models: ReadModels,
    private readonly ledger: Ledger,
  ) {}

  breaks(filter: BreakFilter): Promise<Page<Break>> {
    return this.page('breaks', filter, { kind: filter.kind, concerns: filter.paymentId });
  }

  /** Those about one user's payments, oldest first. */
  async breakIdsOf(userKey: string): Promise<string[]> {
    const [first, last] = ['0', 'f'].map((digit) => streamId(PAYMENT_ID.prefix, userKey, digit.repeat(ID_PART_LENGTH)));
    const rows = await (
      await this.models.fresh(reconciliationProjection)
    )
      .tables<ReconciliationTables>()
      .selectFrom('breaks')
      .select('id')
      .where((eb) => eb.between('concerns', first ?? '', last ?? ''))
      .orderBy('at')
      .execute();
    return rows.map(({ id }) => id);
  }

  async runs(filter: Filter): Promise<Page<RunView>> {
    return mapPage(await this.page<Run>('reconciliation_runs', filter), runView);
  }

  async statements(filter: Filter): Promise<Page<StatementView>> {
    return mapPage(await this.page<Statement>('statements', filter), statementView);
  }

  async statement(statementId: string): Promise<StatementView> {
    return statementView(await this.ledger.read(RUNS_STREAM, (stream) => getStatement(stream, statementId)));
  }

  private async page<State>(
    table: keyof ReconciliationTables,
    filter: Filter,
    more: object = {},
  ): Promise<Page<State>> {
    const { provider, status, from = 0, to = Number.MAX_SAFE_INTEGER } = filter;
    const db = await this.models.fresh(reconciliationProjection);
    const fetch = (after: string, limit: number): Promise<{ at: number; id: string; state: string }[]> => {
      const [, at, id] = /^(\d{1,16}) (\w+)$/.exec(after) ?? [];
      if (id === undefined) throw invalidCursor();
      return db
        .tables<ReconciliationTables>()
        .selectFrom(table)
        .select(['at', 'id', 'state'])
        .where((eb) => eb.and(given({ provider, status, ...more })))
        .where(sql<boolean>`at >= ${from} and (at, id) < (${Number(at)}, ${id})`)
        .orderBy(sql`at desc, id desc`)
        .limit(limit)
        .execute();
    };
    const rows = await paged(
      filter,
      `${Math.max(0, to)} 0`,
      (row: { at: number; id: string }) => `${row.at} ${row.id}`,
      fetch,
    );
    return mapPage(rows as Page<{ at: number; id: string; state: string }>, ({ state }) => JSON.parse(state) as State);
  }
}
