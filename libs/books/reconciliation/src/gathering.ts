import type { Records } from '#spending/providers';
import { DAY_MS } from '#core/time';
import type { Movement } from '#books/journal';
import { bucketOf, BUCKETS, giveWay, Spool } from '#books/statements';
import type { Period } from '#books/statements';
import { bookOf, type StatementStore, type StoredRow, type StoredStatement } from './statements/store.js';
import { entriesOf, type Entry, type Sighting, sightingOf } from './domain/cases.js';
import { certainPeriods, dayOf, isWithin, UNKNOWN_ZONE_CUT_OFF_MS } from './domain/coverage.js';
import { addTo, type RunningTotal } from './domain/report.js';
import type { RunTerms } from './domain/runs.js';
import type { LedgerSide } from './ledger-side.js';
import {
  clueOf,
  coveredBy,
  DailyTotals,
  isPaymentId,
  isRepeatedIn,
  movementOf,
  sightingOfRow,
} from './statement-side.js';

/** A run reads this far beyond its range, to find the other half of what straddles its ends. */
const REACH_MS = DAY_MS;
/** And up to this far, for a payment in its range that took long to settle. */
const MAX_REACH_MS = 35 * DAY_MS;
const ITEMS_BETWEEN_PAUSES = 2_000;

/** All that a run has found about one payment. */
export interface Dossier {
  readonly paymentId: string;
  /** Absent when the payment is not of this time, or not ours at all. */
  entries?: readonly Entry[];
  readonly sightings: Sighting[];
  hasOpenBreak: boolean;
}

type Item = readonly [paymentId: string, about: readonly Entry[] | Sighting | 'break'];
/** One of the provider's ids, with the payment that it belongs to, or with a row that has nothing else to go by. */
type Clue =
  readonly [ref: string, paymentId: string] | readonly [ref: string, row: Sighting, movement: Movement | null];

export interface Sources {
  readonly ledger: LedgerSide;
  readonly records: Records | undefined;
  readonly store: StatementStore;
  /** The journal's. */
  readonly timeZone: string;
  readonly signal: AbortSignal;
}

/** Reads the three sides once each and sorts them by payment, on disk, so that memory does not grow with the range. */
export class Gathering {
  readonly otherSales: Record<Sighting['side'], RunningTotal[]> = { provider: [], statement: [] };
  readonly daily: DailyTotals;
  private readonly window: { from: number; to: number };
  private certain: Period[] = [];
  private hasClues = false;
  private sincePause = 0;

  private constructor(
    private readonly run: RunTerms,
    private readonly sources: Sources,
    private readonly firstBucket: number,
    private readonly items: Spool<Item>,
    private readonly clues: Spool<Clue>,
  ) {
    this.window = { from: run.from - REACH_MS, to: run.to + REACH_MS };
    this.daily = new DailyTotals(run, sources.timeZone);
  }

  /** Buckets before `firstBucket` were examined by an earlier attempt. */
  static async open(run: RunTerms, sources: Sources, firstBucket: number): Promise<Gathering> {
    return new Gathering(run, sources, firstBucket, await Spool.open(), await Spool.open());
  }

  async gather(): Promise<void> {
    await this.readLedger();
    await this.readStatements();
    await this.readProvider();
    if (this.hasClues) await this.followClues();
    for await (const ids of this.sources.ledger.withOpenBreaks()) {
      for (const id of ids) this.file(id, 'break');
      await this.pauseAfter(ids.length);
    }
  }

  /** Whether a statement that was read would have to list it. */
  isDue({ at, until }: Entry): boolean {
    const { from, to } = this.window;
    const wasRead = from <= at - UNKNOWN_ZONE_CUT_OFF_MS && until + UNKNOWN_ZONE_CUT_OFF_MS < to;
    return wasRead && isWithin(this.certain, at, until);
  }

  async take(bucket: number): Promise<Dossier[]> {
    const dossiers = new Map<string, Dossier>();
    const items = this.items.take(bucket);
    for (const [paymentId, about] of items) {
      const dossier = dossiers.get(paymentId) ?? { paymentId, sightings: [], hasOpenBreak: false };
      dossiers.set(paymentId, dossier);
      if (about === 'break') dossier.hasOpenBreak = true;
      else if ('side' in about) dossier.sightings.push(about);
      else dossier.entries = about;
    }
    await this.pauseAfter(items.length);
    return [...dossiers.values()].filter(({ entries, sightings }) => entries !== undefined || sightings.length > 0);
  }

  async close(): Promise<void> {
    await Promise.all([this.items.close(), this.clues.close()]);
  }

  private async readLedger(): Promise<void> {
    for await (const payments of this.sources.ledger.payments({ ...this.window })) {
      for (const payment of payments) {
        const { paymentId } = payment.intent;
        const entries = entriesOf(payment);
        this.file(paymentId, entries);
        for (const { ref, at, until } of entries) {
          if (ref !== undefined) this.clues.add(bucketOf(ref), [ref, paymentId]);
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
    // Listed before any row is read, so a statement that counts as complete here has all of its rows stored.
    const statements = await store.statements(bookOf(this.run));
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
    const sighting = sightingOfRow(row, format, this.run.provider);
    const movement = row.bookable ? movementOf(row) : null;
    if (sighting && !isPaymentId(row.order_id)) {
      const ref = clueOf(row, this.sources.records?.list !== undefined) ?? row.identity;
      this.clues.add(bucketOf(ref), [ref, sighting, movement]);
      this.hasClues = true;
      return;
    }
    if (sighting && row.order_id !== null) this.file(row.order_id, sighting);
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
          if (!isPaymentId(paymentId)) this.countOtherSale(sightingOf(record, createdAt));
          else {
            this.file(paymentId, sightingOf(record, createdAt));
            if (this.hasClues)
              for (const ref of [providerRef, statementRef]) this.clues.add(bucketOf(ref), [ref, paymentId]);
          }
        }
        await this.pauseAfter(Math.max(page.items.length, 100));
        cursor = page.nextCursor;
      } while (cursor !== undefined);
    }
  }

  private async followClues(): Promise<void> {
    for (let bucket = 0; bucket < BUCKETS; bucket++) {
      const clues = this.clues.take(bucket);
      const owners = new Map<string, string>();
      for (const clue of clues) if (clue.length === 2) owners.set(...clue);
      for (const clue of clues) {
        if (clue.length === 2) continue;
        const [ref, sighting, movement] = clue;
        const owner = owners.get(ref);
        if (owner === undefined) this.countOtherSale(sighting);
        else this.file(owner, sighting);
        if (movement) this.daily.book(owner === undefined ? { ...movement, otherSales: true } : movement);
      }
      await this.pauseAfter(clues.length);
    }
  }

  private countOtherSale(sighting: Sighting): void {
    const { side, subject, standing, at } = sighting;
    if (standing === 'paid' && this.run.from <= at && at < this.run.to) addTo(this.otherSales[side], subject, sighting);
  }

  private file(paymentId: string, about: Item[1]): void {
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
