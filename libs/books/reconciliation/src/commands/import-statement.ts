import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { descriptorOf, EXTERNAL_PROVIDER, providerOfFormat, Providers } from '#spending/providers';
import { Refusal } from '#core/refusal';
import type { ProviderAccount } from '#books/journal';
import { accountNamed } from '../accounts.js';
import { dayOf } from '../domain/coverage.js';
import { STATEMENT_LIMITS } from '#books/statements';
import { readStatement } from '#books/statements';
import { refuseFile } from '#books/statements';
import type {
  Period,
  StatementFormat,
  StatementOptions,
  StatementProgress,
  StatementRow,
  StatementSummary,
} from '#books/statements';
import { LedgerCommand } from '#core/features';
import { derivedId } from '../ids.js';
import { BUCKETS, giveWay, Spool } from '../spool.js';
import { StatementStore, type StoredRow, storeKeyOf } from '../statement-store.js';
import { type CheckedStatement, type Imported, isDrawnByPayout, StatementRecorder } from './statement-recorder.js';

interface ImportRequest extends StatementOptions {
  readonly path: string;
  /** Set when the file is the bill of a day that has ended, fetched from the provider. */
  readonly billDay?: string;
  /** By default, the provider whose format the file has. */
  readonly provider?: string;
  /** The period that the statement was drawn for, when the file does not say. */
  readonly period?: Period;
  readonly onProgress?: (step: 'Read' | 'Stored', progress: StatementProgress) => void;
}

type SpooledRow = Omit<StoredRow, 'statement_id' | 'book'>;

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

/** Reads and checks the whole file before it stores anything, so that a refused file imports nothing. */
export class ImportStatement extends LedgerCommand<ImportRequest, Imported> {}

@CommandHandler(ImportStatement)
export class ImportStatementHandler implements ICommandHandler<ImportStatement> {
  constructor(
    private readonly store: StatementStore,
    private readonly recorder: StatementRecorder,
    private readonly providers: Providers,
  ) {}

  async execute({ input: request, caller }: ImportStatement): Promise<Imported> {
    const { path, provider, period, billDay, onProgress, mapping, timeZone, dateOrder, decimalMark, encoding } =
      request;
    if (provider !== undefined) accountNamed(this.providers, provider);
    const spool = await Spool.open<SpooledRow>();
    try {
      const summary = await spoolRows(request, spool);
      const account = await this.accountFor(summary.format, provider);
      if (!isDrawnByPayout(summary, period)) checkPeriod(summary, period);
      const digest = await digestOf(path);
      const reading = [mapping, timeZone, dateOrder, decimalMark, encoding];
      const statementId = derivedId('stm', storeKeyOf(account), digest, reading, period, billDay);
      const checked = { account, statementId, digest, billDay, period, summary };
      return await this.recorder.record(checked, caller, () => this.storeRows(checked, spool, onProgress));
    } finally {
      await spool.close();
    }
  }

  private async accountFor(format: StatementFormat, named: string | undefined): Promise<ProviderAccount> {
    const provider = named ?? providerOfFormat(format);
    if (provider === undefined) throw refuseFile('provider_needed', 'Name the provider whose statement this is.');
    const account = accountNamed(this.providers, provider);
    if (provider === EXTERNAL_PROVIDER) return account;
    if (format !== 'csv' && !descriptorOf(provider)?.statementFormats.includes(format))
      throw refuseFile('provider_differs', `A file of the format ${format} is not a statement of ${provider}.`);
    const earlier = await this.store.statements(storeKeyOf(account));
    if (earlier.some((other) => other.format !== null && (other.format === 'csv') !== (format === 'csv'))) {
      const message = `Mapped files and ${provider}'s own statements cannot be mixed: a row in both would count twice.`;
      throw refuseFile('layout_mixed', message);
    }
    return account;
  }

  /** Stores the rows in the order of their identities, which fills their unique index a page at a time. */
  private async storeRows(
    checked: CheckedStatement,
    spool: Spool<SpooledRow>,
    onProgress: ImportRequest['onProgress'],
  ): Promise<void> {
    const owner = { statement_id: checked.statementId, book: storeKeyOf(checked.account) };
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

async function spoolRows(request: ImportRequest, spool: Spool<SpooledRow>): Promise<StatementSummary> {
  for await (const part of readStatement(request.path, request)) {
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
