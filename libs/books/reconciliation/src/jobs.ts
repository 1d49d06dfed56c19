import { Injectable, Logger } from '@nestjs/common';
import { sql } from 'kysely';
import pLimit from 'p-limit';
import type { Job, JobResult } from '#core/jobs';
import { ReadModels, systemOrigin } from '#core/ledger';
import { Providers } from '#spending/providers';
import { DAY_MS, HOUR_MS, MINUTE_MS, pause, periodAt, SECOND_MS } from '#core/time';
import type { ProviderAccount } from '#books/journal';
import { billZoneOf, StatementImporter } from './statements/importer.js';
import { accountNamed, derivedId, recordsOf } from './accounts.js';
import { dayOf } from './domain/coverage.js';
import type { ReconciliationTables } from './read-model.js';
import { Reconciler } from './reconciler.js';

const MAX_QUEUED_RUNS = 16;
/** A long run goes on in the background, so that it holds up neither the runner nor a shutdown. */
const WAIT_FOR_RUN_MS = 5 * SECOND_MS;
/** Days that were missed, as in an outage, are made up for this far back. */
const CATCH_UP_DAYS = 14;
const AFTER_DAY_ENDS_MS = HOUR_MS;

/** Carries out the runs that have been asked for, and resumes those that a crash interrupted. */
@Injectable()
export class ReconciliationJob implements Job {
  readonly name = 'reconciliation';
  readonly everyMs = SECOND_MS;
  readonly callsProvider = true;
  private readonly logger = new Logger(ReconciliationJob.name);

  constructor(
    private readonly models: ReadModels,
    private readonly reconciler: Reconciler,
  ) {}

  async *due(): AsyncGenerator<string> {
    const runs = this.models.db.tables<ReconciliationTables>().selectFrom('reconciliation_runs').select('id');
    const oldest = await runs.where('status', '=', 'running').orderBy('at').limit(MAX_QUEUED_RUNS).execute();
    yield* oldest.map(({ id }) => id);
  }

  async run(runId: string): Promise<JobResult> {
    const ended = new AbortController();
    const attempt = this.reconciler
      .attempt(runId)
      .catch((error: unknown) => this.logger.error(`Reconciliation ${runId} was interrupted`, error));
    const run = await Promise.race([attempt, pause(WAIT_FOR_RUN_MS, ended.signal)]);
    ended.abort();
    return run && run.status !== 'running' ? 'done' : 'later';
  }
}

/** A moment of each day that has ended since the ledger's first payment, oldest first. */
async function endedDays(models: ReadModels, now: number, timeZone: string): Promise<number[]> {
  const { rows } = await sql<{ at: number | null }>`select min(at) as at from payments`.execute(models.db.tables());
  const firstAt = rows[0]?.at ?? Infinity;
  const moments = Array.from(
    { length: CATCH_UP_DAYS },
    (_, index) => now - AFTER_DAY_ENDS_MS - (CATCH_UP_DAYS - index) * DAY_MS,
  );
  return moments.filter((at) => periodAt(at, timeZone, 'day').endsAt > firstAt);
}

function accountsOf(providers: Providers): ProviderAccount[] {
  return providers.all.map(({ name }) => accountNamed(providers, name));
}

/** Asks for a run of each provider account for each UTC day. */
@Injectable()
export class DailyReconciliationJob implements Job {
  readonly name = 'daily-reconciliation';
  readonly everyMs = MINUTE_MS;
  readonly callsProvider = false;
  /** A day is reconciled unasked only once. */
  readonly isIrreversible = true;

  constructor(
    private readonly models: ReadModels,
    private readonly providers: Providers,
    private readonly reconciler: Reconciler,
  ) {}

  async *due(now: number): AsyncGenerator<string> {
    const runs = this.models.db.tables<ReconciliationTables>().selectFrom('reconciliation_runs').select('id');
    for (const day of (await endedDays(this.models, now, 'UTC')).map(dayOf)) {
      for (const account of accountsOf(this.providers))
        if (!(await runs.where('id', '=', derivedId('run', account, day)).executeTakeFirst()))
          yield `${account.provider}_${day}`;
    }
  }

  async run(id: string): Promise<JobResult> {
    const [provider = '', dayText] = id.split('_');
    const [account, day] = [accountNamed(this.providers, provider), Number(dayText)];
    const range = { from: day * DAY_MS, to: (day + 1) * DAY_MS };
    const terms = { ...account, ...range, runId: derivedId('run', account, day), trigger: 'schedule' as const };
    await this.reconciler.record(terms, systemOrigin(this.name));
    return 'done';
  }
}

/** Fetches and imports each day's bill from the providers that offer one. */
@Injectable()
export class BillJob implements Job {
  readonly name = 'bills';
  readonly everyMs = 10 * MINUTE_MS;
  readonly callsProvider = true;
  /** One bill at a time, which bounds memory when many days are due. */
  private readonly inTurn = pLimit(1);

  constructor(
    private readonly models: ReadModels,
    private readonly providers: Providers,
    private readonly importer: StatementImporter,
  ) {}

  async *due(now: number): AsyncGenerator<string> {
    for (const whose of accountsOf(this.providers)) {
      if (!recordsOf(this.providers, whose)?.downloadBill) continue;
      const { provider, account } = whose;
      const imported = await this.models.db
        .tables<ReconciliationTables>()
        .selectFrom('statements')
        .select('bill_day')
        .where((eb) => eb.and({ status: 'imported', provider, account }))
        .where('at', '>=', now - (CATCH_UP_DAYS + 1) * DAY_MS)
        .execute();
      for (const at of await endedDays(this.models, now, billZoneOf(provider))) {
        const { date } = periodAt(at, billZoneOf(provider), 'day');
        if (!imported.some(({ bill_day }) => bill_day === date)) yield `${provider}_${date}`;
      }
    }
  }

  async run(id: string): Promise<JobResult> {
    const [provider = '', day = ''] = id.split('_');
    const imported = await this.inTurn(() => this.importer.importBill(provider, day, systemOrigin(this.name)));
    return imported ? 'done' : 'later';
  }
}
