import { Injectable } from '@nestjs/common';
import type { ProviderAccount } from '#books/journal';
import type { Period, StatementSummary } from '#books/statements';
import { Ledger, type Origin, type StreamView } from '#core/ledger';
import { Clock, DAY_MS } from '#core/time';
import { CUT_OFF_MS, UNKNOWN_ZONE_CUT_OFF_MS } from '../domain/coverage.js';
import { actorOf, completeImport, getStatement, RUNS_STREAM, startImport, type Statement } from '../domain/runs.js';
import { derivedId } from '../ids.js';
import { StatementStore, storeKeyOf } from '../statement-store.js';

export interface Imported {
  readonly statement: Statement;
  /** True when this very import had been made before. */
  readonly replayed: boolean;
}

export interface CheckedStatement {
  readonly account: ProviderAccount;
  readonly statementId: string;
  readonly digest?: string;
  readonly billDay?: string;
  readonly period?: Period;
  readonly summary?: StatementSummary;
}

/** Warnings that a statement's times may be hours out. */
const IMPRECISE = /^(time_zone_assumed|time_of_day_missing)$/;

const PAYOUT_REPORT = {
  code: 'payout_report',
  message:
    'Every row is in a payout, so this is read as a payout report. What it does not list is not taken as missing.',
};

/**
 * The dates of Stripe's payout report select payouts. It lacks whatever was paid out earlier or later, even between
 * its own rows. A balance report may name payouts too, but has a row that was not yet paid out when it ended.
 */
export function isDrawnByPayout(summary: StatementSummary | undefined, period: Period | undefined): boolean {
  if (!summary?.paidOut) return false;
  return !period || (summary.paidOut.lastAt ?? 0) < period.to + DAY_MS;
}

/** Records a checked statement in the log and the store. Each step can be repeated, or race with itself. */
@Injectable()
export class StatementRecorder {
  constructor(
    private readonly store: StatementStore,
    private readonly ledger: Ledger,
    private readonly clock: Clock,
  ) {}

  async record(checked: CheckedStatement, origin: Origin, storeRows?: () => Promise<void>): Promise<Imported> {
    const { account, statementId, digest, billDay, summary } = checked;
    const { format, firstAt, lastAt, rowCount = 0, totals = [] } = summary ?? {};
    const byPayout = isDrawnByPayout(summary, checked.period);
    const warnings = [...(summary?.warnings ?? []), ...(byPayout ? [PAYOUT_REPORT] : [])];
    const stated = byPayout ? undefined : (checked.period ?? summary?.period);
    const spanned = firstAt === undefined || lastAt === undefined ? undefined : { from: firstAt, to: lastAt + 1 };
    const claimed = stated ?? spanned;
    // A statement drawn for a period that has not ended cannot list what is yet to happen.
    const covers =
      claimed && !byPayout
        ? { from: claimed.from, to: Math.max(claimed.from, Math.min(claimed.to, this.clock.now())) }
        : undefined;
    const marginMs = warnings.some(({ code }) => IMPRECISE.test(code)) ? UNKNOWN_ZONE_CUT_OFF_MS : CUT_OFF_MS;
    const by = actorOf(origin);
    const facts = { ...account, statementId, digest, format, covers, billDay, rowCount, totals, warnings, by };
    const command = { stream: RUNS_STREAM, origin };
    const answer = (stream: StreamView): Statement => getStatement(stream, statementId);
    const before = await this.ledger.transact({ ...command, decider: startImport, input: facts }, answer);

    await this.store.begin({
      id: statementId,
      book: storeKeyOf(account),
      format: format ?? null,
      first_at: firstAt ?? null,
      last_at: lastAt ?? null,
      covers_from: covers?.from ?? null,
      covers_to: covers?.to ?? null,
      covers_stated: Number(stated !== undefined),
      margin_ms: marginMs,
      complete: 0,
    });
    await storeRows?.();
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
    const statement = await this.ledger.transact({ ...command, decider: completeImport, input }, answer);
    return { statement, replayed: before.newRows !== undefined };
  }
}
