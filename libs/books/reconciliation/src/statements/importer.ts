import { createHash, randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { Injectable } from '@nestjs/common';
import { DateTime } from 'luxon';
import { Ledger, type Origin } from '#core/ledger';
import { EXTERNAL_PROVIDER, Providers } from '#spending/providers';
import { Refusal } from '#core/refusal';
import { Clock, DAY_MS } from '#core/time';
import type { ProviderAccount } from '#books/journal';
import { accountNamed, derivedId, recordsOf } from '../accounts.js';
import { CUT_OFF_MS, dayOf, UNKNOWN_ZONE_CUT_OFF_MS } from '../domain/coverage.js';
import { actorOf, completeImport, getStatement, RUNS_STREAM, startImport, type Statement } from '../domain/runs.js';
import { STATEMENT_LIMITS } from '#books/statements';
import { readStatement } from '#books/statements';
import { refuseFile } from '#books/statements';
import { BUCKETS, giveWay, Spool } from '#books/statements';
import type {
  Period,
  StatementFormat,
  StatementOptions,
  StatementProgress,
  StatementRow,
  StatementSummary,
} from '#books/statements';
import { bookOf, StatementStore, type StoredRow } from './store.js';

export interface ImportRequest extends StatementOptions {
  /** By default, the one whose format the file has. */
  readonly provider?: string;
  /** The period that the statement was drawn for, when the file does not say. */
  readonly period?: Period;
  readonly onProgress?: (step: 'Read' | 'Stored', progress: StatementProgress) => void;
}

export interface Imported {
  readonly statement: Statement;
  /** True when this very import had been made before. */
  readonly replayed: boolean;
}

type SpooledRow = Omit<StoredRow, 'statement_id' | 'book'>;

interface Checked {
  readonly account: ProviderAccount;
  readonly statementId: string;
  readonly digest?: string;
  readonly billDay?: string;
  readonly period?: Period;
  readonly summary?: StatementSummary;
}

const PROVIDER_OF: Readonly<Record<StatementFormat, string | undefined>> = {
  stripe: 'stripe',
  alipay_trade: 'alipay',
  alipay_signcustomer: 'alipay',
  wechatpay: EXTERNAL_PROVIDER,
  csv: undefined,
};

/** The period that a person has given, if they have. */
export function periodOf(from: number | undefined, to: number | undefined): Period | undefined {
  if (from === undefined && to === undefined) return undefined;
  if (from !== undefined && to !== undefined && from < to) return { from, to };
  throw new Refusal(
    'invalid',
    'invalid_range',
    'Give both from and to, with from the earlier, or neither. To is exclusive, so one day ends at the next date.',
  );
}

/** The day of a provider's bill, in the zone in which it draws them. */
function billPeriod(provider: string, day: string): Period {
  const start = DateTime.fromISO(day, { zone: billZoneOf(provider) });
  return { from: start.toMillis(), to: start.plus({ days: 1 }).toMillis() };
}

export function billZoneOf(provider: string): string {
  return provider === 'alipay' ? 'Asia/Shanghai' : 'UTC';
}

/** Gives `work` the path of a private file, and removes the file afterwards. */
export async function withScratchFile<Result>(work: (path: string) => Promise<Result>): Promise<Result> {
  const folder = await mkdtemp(join(tmpdir(), 'countersign-statement-'));
  return work(join(folder, randomUUID())).finally(() => rm(folder, { recursive: true, force: true }));
}

/** Reads and checks a whole file before it stores anything. Every later step can be repeated, or race with itself. */
@Injectable()
export class StatementImporter {
  constructor(
    private readonly store: StatementStore,
    private readonly ledger: Ledger,
    private readonly providers: Providers,
    private readonly clock: Clock,
  ) {}

  async importFile(path: string, request: ImportRequest, origin: Origin, billDay?: string): Promise<Imported> {
    const { provider, period, onProgress, mapping, timeZone, dateOrder, decimalMark, encoding } = request;
    if (provider !== undefined) accountNamed(this.providers, provider);
    const spool = await Spool.open<SpooledRow>();
    try {
      const summary = await spoolRows(path, request, spool);
      const account = await this.accountFor(summary.format, provider);
      if (!isDrawnByPayout(summary, period)) checkPeriod(summary, period);
      const digest = await digestOf(path);
      const reading = [mapping, timeZone, dateOrder, decimalMark, encoding];
      const statementId = derivedId('stm', bookOf(account), digest, reading, period, billDay);
      const checked = { account, statementId, digest, billDay, period, summary };
      return await this.record(checked, origin, () => this.storeRows(checked, spool, onProgress));
    } finally {
      await spool.close();
    }
  }

  /** Undefined while the provider does not have the bill ready. */
  async importBill(provider: string, day: string, origin: Origin): Promise<Imported | undefined> {
    const account = accountNamed(this.providers, provider);
    const records = recordsOf(this.providers, account);
    if (!records?.downloadBill)
      throw new Refusal('invalid', 'provider_has_no_bills', `Statements of ${provider} cannot be fetched. Upload one.`);
    const whole = billPeriod(provider, day);
    const [period, billDay] = whole.to <= this.clock.now() ? [whole, day] : [];
    return withScratchFile(async (file) => {
      const bill = await records.downloadBill?.({ day, file });
      if (bill?.status === 'downloaded') return this.importFile(file, { provider, period }, origin, billDay);
      if (bill?.status !== 'no_activity' || !period) return undefined;
      const statementId = derivedId('stm', bookOf(account), day);
      return this.record({ account, statementId, period, billDay }, origin, () => Promise.resolve());
    });
  }

  private async accountFor(format: StatementFormat, named: string | undefined): Promise<ProviderAccount> {
    const provider = named ?? PROVIDER_OF[format];
    if (provider === undefined) throw refuseFile('provider_needed', 'Name the provider whose statement this is.');
    const account = accountNamed(this.providers, provider);
    if (provider === EXTERNAL_PROVIDER) return account;
    // The sandbox writes its statement in Stripe's layout.
    if (format !== 'csv' && PROVIDER_OF[format] !== (provider === 'sandbox' ? 'stripe' : provider))
      throw refuseFile('provider_differs', `A file of the format ${format} is not a statement of ${provider}.`);
    const earlier = await this.store.statements(bookOf(account));
    if (earlier.some((other) => other.format !== null && (other.format === 'csv') !== (format === 'csv'))) {
      const message = `Mapped files and ${provider}'s own statements cannot be mixed: a row in both would count twice.`;
      throw refuseFile('layout_mixed', message);
    }
    return account;
  }

  private async record(checked: Checked, origin: Origin, storeRows: () => Promise<void>): Promise<Imported> {
    const { account, statementId, digest, billDay, summary } = checked;
    const { format, firstAt, lastAt, rowCount = 0, totals = [] } = summary ?? {};
    const byPayout = isDrawnByPayout(summary, checked.period);
    const warnings = [...(summary?.warnings ?? []), ...(byPayout ? [PAYOUT_REPORT] : [])];
    const stated = byPayout ? undefined : (checked.period ?? summary?.period);
    const spanned = firstAt === undefined || lastAt === undefined ? undefined : { from: firstAt, to: lastAt + 1 };
    const claimed = stated ?? spanned;
    // A statement drawn for a period that has not ended cannot list what is yet to happen.
    const covers = byPayout
      ? undefined
      : claimed && {
          from: claimed.from,
          to: Math.max(claimed.from, Math.min(claimed.to, this.clock.now())),
        };
    const marginMs = warnings.some(({ code }) => IMPRECISE.test(code)) ? UNKNOWN_ZONE_CUT_OFF_MS : CUT_OFF_MS;
    const by = actorOf(origin);
    const facts = { ...account, statementId, digest, format, covers, billDay, rowCount, totals, warnings, by };
    const command = { stream: RUNS_STREAM, origin };
    const before = await this.ledger.transact({ ...command, decider: startImport, input: facts }, (stream) =>
      getStatement(stream, statementId),
    );

    await this.store.begin({
      id: statementId,
      book: bookOf(account),
      format: format ?? null,
      first_at: firstAt ?? null,
      last_at: lastAt ?? null,
      covers_from: covers?.from ?? null,
      covers_to: covers?.to ?? null,
      covers_stated: Number(stated !== undefined),
      margin_ms: marginMs,
      complete: 0,
    });
    await storeRows();
    await this.store.complete(statementId);

    // Reaching past both ends, the run also settles what was in transit at the edges of the neighbouring statements.
    const run = claimed && {
      ...account,
      runId: derivedId('run', statementId),
      trigger: 'statement' as const,
      from: Math.min(claimed.from, firstAt ?? Infinity) - 2 * marginMs,
      to: Math.max(claimed.to, lastAt ?? 0) + 2 * marginMs,
    };
    const input = { statementId, newRows: await this.store.countOf(statementId), run, by };
    const statement = await this.ledger.transact({ ...command, decider: completeImport, input }, (stream) =>
      getStatement(stream, statementId),
    );
    return { statement, replayed: before.newRows !== undefined };
  }

  /** In the order of their identities, which fills the index that keeps them unique a page at a time. */
  private async storeRows(
    checked: Checked,
    spool: Spool<SpooledRow>,
    onProgress: ImportRequest['onProgress'],
  ): Promise<void> {
    const owner = { statement_id: checked.statementId, book: bookOf(checked.account) };
    let [batch, rowCount]: [StoredRow[], number] = [[], 0];
    for (let bucket = 0; bucket < BUCKETS; bucket++) {
      const rows = spool.take(bucket).sort((a, b) => (a.identity < b.identity ? -1 : 1));
      for (const row of rows) batch.push(Object.assign(row, owner));
      if (batch.length < STATEMENT_LIMITS.batchRows / 2 && bucket < BUCKETS - 1) continue;
      await this.store.add(checked.statementId, batch);
      rowCount += batch.length;
      batch = [];
      onProgress?.('Stored', { rowCount, bytesRead: bucket + 1, bytesTotal: BUCKETS });
      await giveWay();
    }
  }
}

/** Warnings that a statement's times may be hours out. */
const IMPRECISE = /^(time_zone_assumed|time_of_day_missing)$/;

async function spoolRows(path: string, request: ImportRequest, spool: Spool<SpooledRow>): Promise<StatementSummary> {
  for await (const part of readStatement(path, request)) {
    if (part.type === 'summary') return part.summary;
    for (const row of part.rows)
      spool.add(Math.floor((parseInt(row.identity.slice(0, 4), 16) * BUCKETS) / 0x1_0000), spooled(row));
    request.onProgress?.('Read', part.progress);
    await giveWay();
  }
  throw new Error('The statement ended without a summary');
}

function spooled(row: StatementRow): SpooledRow {
  return {
    day: dayOf(row.occurredAt),
    identity: row.identity,
    at: row.occurredAt,
    kind: row.kind,
    currency: row.currency,
    bookable: row.unknownCurrency ? 0 : 1,
    gross_minor: row.grossMinor,
    fee_minor: row.feeMinor,
    deduction_minor: row.deductionMinor,
    facing_minor: row.customerFacing?.amountMinor ?? null,
    facing_currency: row.customerFacing?.currency ?? null,
    order_id: row.orderId ?? null,
    refund_id: row.refundId ?? null,
    transaction_ref: row.transactionRef ?? null,
    payment_ref: row.paymentRef ?? null,
    charge_ref: row.chargeRef ?? null,
    refund_ref: row.refundRef ?? null,
  };
}

const PAYOUT_REPORT = {
  code: 'payout_report',
  message:
    'Every row is in a payout, so this is read as a payout report. What it does not list is not taken as missing.',
};

/**
 * The dates of Stripe's payout report select payouts. It lacks whatever was paid out earlier or later, even from between
 * its own rows. A balance report may name payouts too, and shows what it is by a row not yet paid out when it ended.
 */
function isDrawnByPayout(summary: StatementSummary | undefined, period: Period | undefined): boolean {
  if (!summary?.paidOut) return false;
  return !period || (summary.paidOut.lastAt ?? 0) < period.to + DAY_MS;
}

/** A mistyped period would make every payment in it a break. */
function checkPeriod({ firstAt, lastAt }: StatementSummary, period: Period | undefined): void {
  if (!period || firstAt === undefined || lastAt === undefined) return;
  if (firstAt >= period.to || lastAt < period.from)
    throw refuseFile('period_differs', 'None of the rows is in the period that was given.');
}

async function digestOf(path: string): Promise<string> {
  const digest = createHash('sha256');
  await pipeline(createReadStream(path), digest);
  return digest.digest('hex');
}
