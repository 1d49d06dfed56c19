import type { Records } from '#spending/providers';
import { DAY_MS } from '#core/time';
import type { Movement } from '#books/journal';
import type { Period } from '#books/statements';
import { AccountPayments } from '#spending/payments';
import { addTo, type RunningTotal } from '../domain/counts.js';
import { certainPeriods, dayOf, isWithin, UNKNOWN_ZONE_CUT_OFF_MS } from '../domain/coverage.js';
import { type LedgerItem, ledgerItemsOf, type Observation, observationOf } from '../domain/matching.js';
import type { RunTerms } from '../domain/runs.js';
import { Breaks } from '../queries/breaks.js';
import { bucketOf, BUCKETS, giveWay, Spool } from '../spool.js';
import { type StatementStore, type StoredRow, type StoredStatement, storeKeyOf } from '../statement-store.js';
import {
  coveredBy,
  DailyTotals,
  isPaymentId,
  isRepeatedIn,
  likeliestRefOf,
  movementOf,
  observationOfRow,
} from './statement-rows.js';

/** A run reads this far beyond its range, to find the other half of what straddles its ends. */
const REACH_MS = DAY_MS;
/** A run reads up to this far ahead for a payment in its range that took long to settle. */
const MAX_REACH_MS = 35 * DAY_MS;
const ITEMS_BETWEEN_PAUSES = 2_000;

/** What the ledger, the provider and the statements show of one payment. */
export interface PaymentSides {
  readonly paymentId: string;
  /** Absent when the payment is outside the time that the run reads, or not in the ledger. */
  ledgerItems?: readonly LedgerItem[];
  readonly observations: Observation[];
  hasOpenBreak: boolean;
}

type Spooled = readonly [paymentId: string, about: readonly LedgerItem[] | Observation | 'break'];
/** A provider's id, with the payment that it belongs to, or with a statement row that lacks our payment's id. */
type RefLink =
  readonly [ref: string, paymentId: string] | readonly [ref: string, row: Observation, movement: Movement | null];

export interface Sources {
  readonly payments: AccountPayments;
  readonly breaks: Breaks;
  readonly records: Records | undefined;
  readonly store: StatementStore;
  /** The journal's time zone. */
  readonly timeZone: string;
  readonly signal: AbortSignal;
}

/** Reads the three sides once each and sorts them by payment, on disk, so that memory does not grow with the range. */
export class Collector {
  readonly otherSales: Record<Observation['side'], RunningTotal[]> = { provider: [], statement: [] };
  readonly daily: DailyTotals;
  private readonly window: { from: number; to: number };
  private certain: Period[] = [];
  private hasRowsWithoutId = false;
  private sincePause = 0;

  private constructor(
    private readonly run: RunTerms,
    private readonly sources: Sources,
    private readonly firstBucket: number,
    private readonly items: Spool<Spooled>,
    private readonly refLinks: Spool<RefLink>,
  ) {
    this.window = { from: run.from - REACH_MS, to: run.to + REACH_MS };
    this.daily = new DailyTotals(run, sources.timeZone);
  }

  /** Buckets before `firstBucket` were compared by an earlier attempt. */
  static async open(run: RunTerms, sources: Sources, firstBucket: number): Promise<Collector> {
    return new Collector(run, sources, firstBucket, await Spool.open(), await Spool.open());
  }

  async collect(): Promise<void> {
    await this.readLedger();
    await this.readStatements();
    await this.readProvider();
    if (this.hasRowsWithoutId) await this.placeRowsWithoutId();
    for await (const ids of this.sources.breaks.paymentsWithOpen(this.run)) {
      for (const id of ids) this.file(id, 'break');
      await this.pauseAfter(ids.length);
    }
  }

  /** Whether one of the statements that were read must list the item. */
  isDue({ at, until }: LedgerItem): boolean {
    const { from, to } = this.window;
    const wasRead = from <= at - UNKNOWN_ZONE_CUT_OFF_MS && until + UNKNOWN_ZONE_CUT_OFF_MS < to;
    return wasRead && isWithin(this.certain, at, until);
  }

  async take(bucket: number): Promise<PaymentSides[]> {
    const payments = new Map<string, PaymentSides>();
    const items = this.items.take(bucket);
    for (const [paymentId, about] of items) {
      const sides = payments.get(paymentId) ?? { paymentId, observations: [], hasOpenBreak: false };
      payments.set(paymentId, sides);
      if (about === 'break') sides.hasOpenBreak = true;
      else if ('side' in about) sides.observations.push(about);
      else sides.ledgerItems = about;
    }
    await this.pauseAfter(items.length);
    return [...payments.values()].filter(
      ({ ledgerItems, observations }) => ledgerItems !== undefined || observations.length > 0,
    );
  }

  async close(): Promise<void> {
    await Promise.all([this.items.close(), this.refLinks.close()]);
  }

  private async readLedger(): Promise<void> {
    for await (const payments of this.sources.payments.during(this.run, { ...this.window })) {
      for (const payment of payments) {
        const { paymentId } = payment.intent;
        const ledgerItems = ledgerItemsOf(payment);
        this.file(paymentId, ledgerItems);
        for (const { ref, at, until } of ledgerItems) {
          if (ref !== undefined) this.refLinks.add(bucketOf(ref), [ref, paymentId]);
          if (at < this.run.to && until + REACH_MS > this.window.to)
            this.window.to = Math.min(until + REACH_MS, this.run.to + MAX_REACH_MS);
        }
      }
      await this.pauseAfter(ITEMS_BETWEEN_PAUSES);
    }
  }

  private async readStatements(): Promise<void> {
    const { store } = this.sources;
    const { from, to } = this.window;
    // The statements are listed before any row is read, so one that counts as complete has all of its rows stored.
    const statements = await store.statements(storeKeyOf(this.run));
    this.certain = certainPeriods(coveredBy(statements));
    const trade = coveredBy(statements.filter(({ format }) => format === 'alipay_trade'));
    for (const statement of statements) {
      if ((statement.first_at ?? Infinity) >= to || (statement.last_at ?? 0) < from) continue;
      for await (const rows of store.rowsOf(statement.id, dayOf(from), dayOf(to))) {
        for (const row of rows) {
          this.daily.count(row);
          if (statement.format !== 'alipay_signcustomer' || !isRepeatedIn(trade, row)) this.readRow(row, statement);
        }
        await this.pauseAfter(rows.length);
      }
    }
  }

  private readRow(row: StoredRow, { format }: StoredStatement): void {
    const observation = observationOfRow(row, format, this.run.provider);
    const movement = row.bookable ? movementOf(row) : null;
    if (observation && !isPaymentId(row.order_id)) {
      const ref = likeliestRefOf(row, this.sources.records?.list !== undefined) ?? row.identity;
      this.refLinks.add(bucketOf(ref), [ref, observation, movement]);
      this.hasRowsWithoutId = true;
      return;
    }
    if (observation && row.order_id !== null) this.file(row.order_id, observation);
    if (movement) this.daily.book(movement);
  }

  private async readProvider(): Promise<void> {
    const { records } = this.sources;
    if (!records?.list) return;
    for (const kind of ['charge', 'refund'] as const) {
      let cursor: string | undefined;
      do {
        const page = await records.list({ kind, ...this.window, cursor });
        for (const record of page.items) {
          const { paymentId, providerRef, statementRef, createdAt } = record;
          if (!isPaymentId(paymentId)) this.countOtherSale(observationOf(record, createdAt));
          else {
            this.file(paymentId, observationOf(record, createdAt));
            if (this.hasRowsWithoutId)
              for (const ref of [providerRef, statementRef]) this.refLinks.add(bucketOf(ref), [ref, paymentId]);
          }
        }
        await this.pauseAfter(Math.max(page.items.length, 100));
        cursor = page.nextCursor;
      } while (cursor !== undefined);
    }
  }

  private async placeRowsWithoutId(): Promise<void> {
    for (let bucket = 0; bucket < BUCKETS; bucket++) {
      const refLinks = this.refLinks.take(bucket);
      const owners = new Map<string, string>();
      for (const link of refLinks) if (link.length === 2) owners.set(...link);
      for (const link of refLinks) {
        if (link.length === 2) continue;
        const [ref, observation, movement] = link;
        const owner = owners.get(ref);
        if (owner === undefined) this.countOtherSale(observation);
        else this.file(owner, observation);
        if (movement) this.daily.book(owner === undefined ? { ...movement, otherSales: true } : movement);
      }
      await this.pauseAfter(refLinks.length);
    }
  }

  private countOtherSale(observation: Observation): void {
    const { side, subject, standing, at } = observation;
    if (standing === 'paid' && this.run.from <= at && at < this.run.to)
      addTo(this.otherSales[side], subject, observation);
  }

  private file(paymentId: string, about: Spooled[1]): void {
    const bucket = bucketOf(paymentId);
    if (bucket >= this.firstBucket) this.items.add(bucket, [paymentId, about]);
  }

  private async pauseAfter(count: number): Promise<void> {
    this.sincePause += count;
    if (this.sincePause < ITEMS_BETWEEN_PAUSES) return;
    this.sincePause = 0;
    await giveWay(this.sources.signal);
  }
}
