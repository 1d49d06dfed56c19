import { Injectable, Logger } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import pLimit from 'p-limit';
import type { Job, JobResult } from '#core/jobs';
import { systemOrigin } from '#core/ledger';
import { billZoneOf, Providers } from '#spending/providers';
import { DAY_MS, HOUR_MS, MINUTE_MS, pause, periodAt, SECOND_MS } from '#core/time';
import type { ProviderAccount } from '#books/journal';
import { ReadModels } from '#core/projections';
import { AccountPayments } from '#spending/payments';
import { accountNamed, recordsOf } from './accounts.js';
import { FetchBill } from './commands/fetch-bill.js';
import { RequestReconciliation } from './commands/request-reconciliation.js';
import { RunReconciliation } from './commands/run-reconciliation.js';
import { dayOf } from './domain/coverage.js';
import { derivedId } from './ids.js';
import type { ReconciliationTables } from './read-models/tables.js';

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
    private readonly commands: CommandBus,
  ) {}

  async *due(): AsyncGenerator<string> {
    const runs = this.models.db.tables<ReconciliationTables>().selectFrom('reconciliation_runs').select('id');
    const oldest = await runs.where('status', '=', 'running').orderBy('at').limit(MAX_QUEUED_RUNS).execute();
    yield* oldest.map(({ id }) => id);
  }

  async run(runId: string): Promise<JobResult> {
    const ended = new AbortController();
    const attempt = this.commands
      .execute(new RunReconciliation({ runId }, systemOrigin(this.name)))
      .catch((error: unknown) => this.logger.error(`Reconciliation ${runId} was interrupted`, error));
    const run = await Promise.race([attempt, pause(WAIT_FOR_RUN_MS, ended.signal)]);
    ended.abort();
    return run && run.status !== 'running' ? 'done' : 'later';
  }
}

/** A moment of each day that has ended since the ledger's first payment, oldest first. */
async function endedDays(payments: AccountPayments, now: number, timeZone: string): Promise<number[]> {
  const firstAt = (await payments.firstAt()) ?? Infinity;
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
  /** Each day gets one scheduled run, which a clock that ran ahead would use up early. */
  readonly isIrreversible = true;

  constructor(
    private readonly models: ReadModels,
    private readonly payments: AccountPayments,
    private readonly providers: Providers,
    private readonly commands: CommandBus,
  ) {}

  async *due(now: number): AsyncGenerator<string> {
    const runs = this.models.db.tables<ReconciliationTables>().selectFrom('reconciliation_runs').select('id');
    for (const day of (await endedDays(this.payments, now, 'UTC')).map(dayOf)) {
      for (const account of accountsOf(this.providers))
        if (!(await runs.where('id', '=', derivedId('run', account, day)).executeTakeFirst()))
          yield `${account.provider}_${day}`;
    }
  }

  async run(id: string): Promise<JobResult> {
    const [provider = '', dayText] = id.split('_');
    const [account, day] = [accountNamed(this.providers, provider), Number(dayText)];
    const request = {
      provider,
      from: day * DAY_MS,
      to: (day + 1) * DAY_MS,
      scheduledId: derivedId('run', account, day),
    };
    await this.commands.execute(new RequestReconciliation(request, systemOrigin(this.name)));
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
    private readonly payments: AccountPayments,
    private readonly providers: Providers,
    private readonly commands: CommandBus,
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
      for (const at of await endedDays(this.payments, now, billZoneOf(provider))) {
        const { date } = periodAt(at, billZoneOf(provider), 'day');
        if (!imported.some(({ bill_day }) => bill_day === date)) yield `${provider}_${date}`;
      }
    }
  }

  async run(id: string): Promise<JobResult> {
    const [provider = '', day = ''] = id.split('_');
    const fetchBill = new FetchBill({ provider, day }, systemOrigin(this.name));
    return (await this.inTurn(() => this.commands.execute(fetchBill))) ? 'done' : 'later';
  }
}
