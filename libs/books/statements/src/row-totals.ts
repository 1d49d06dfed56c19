import { refuseLine } from './refusals.js';
import type { RowKind, StatementRow, StatementSummary, StatementTotal } from './statement.js';

type Total = { -readonly [K in keyof StatementTotal]: StatementTotal[K] };

/** What the rows so far add up to. */
export class RowTotals {
  rowCount = 0;
  private firstAt: number | undefined;
  private lastAt: number | undefined;
  private readonly totals = new Map<string, Map<RowKind, Total>>();

  add(row: StatementRow): void {
    this.rowCount += 1;
    this.firstAt = Math.min(this.firstAt ?? Infinity, row.occurredAt);
    this.lastAt = Math.max(this.lastAt ?? -Infinity, row.occurredAt);
    const total = this.totalFor(row);
    total.count += 1;
    total.grossMinor += row.grossMinor;
    total.feeMinor += row.feeMinor;
    total.deductionMinor += row.deductionMinor;
    total.netMinor += row.netMinor;
    if (![total.grossMinor, total.feeMinor, total.deductionMinor, total.netMinor].every(Number.isSafeInteger)) {
      throw refuseLine(row.line, 'amount_invalid', 'the amounts up to here add up to more than can be held exactly.');
    }
  }

  result(): Pick<StatementSummary, 'rowCount' | 'firstAt' | 'lastAt' | 'totals'> {
    const totals = [...this.totals.values()].flatMap((byKind) => [...byKind.values()]);
    totals.sort((a, b) => (a.currency + a.kind < b.currency + b.kind ? -1 : 1));
    return { rowCount: this.rowCount, firstAt: this.firstAt, lastAt: this.lastAt, totals };
  }

  private totalFor({ currency, kind }: StatementRow): Total {
    let byKind = this.totals.get(currency);
    if (!byKind) this.totals.set(currency, (byKind = new Map<RowKind, Total>()));
    let total = byKind.get(kind);
    if (!total) {
      total = { currency, kind, count: 0, grossMinor: 0, feeMinor: 0, deductionMinor: 0, netMinor: 0 };
      byKind.set(kind, total);
    }
    return total;
  }
}
