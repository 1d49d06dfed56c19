import { type BeforeApplicationShutdown, Logger } from '@nestjs/common';
import { CommandBus, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Ledger, systemOrigin } from '#core/ledger';
import { AccountPayments, paymentsProjection } from '#spending/payments';
import { Providers } from '#spending/providers';
import { Refusal } from '#core/refusal';
import { Clock, pause } from '#core/time';
import { calendarSlice } from '#books/journal';
import { LedgerCommand } from '#core/features';
import { type Projection, ReadModels } from '#core/projections';
import { recordsOf } from '../accounts.js';
import { emptyCounts, type RunCounts } from '../domain/counts.js';
import { MOVEMENTS_STREAM, postMovements } from '../domain/movements.js';
import { endRun, getRun, type Report, type Run, type RunEnding, RUNS_STREAM } from '../domain/runs.js';
import { Breaks } from '../queries/breaks.js';
import { ReconciliationSearch } from '../queries/reconciliation-search.js';
import { reconciliationProjection } from '../read-models/reconciliation-projection.js';
import { Collector } from '../run/collector.js';
import { Lease, RENEW_EVERY_MS } from '../run/lease.js';
import { BUCKETS } from '../spool.js';
import { StatementStore } from '../statement-store.js';
import { Matcher } from './matcher.js';

const MAX_FAILURES = 20;
const MAX_MISMATCHES = 500;
const BUCKETS_PER_CHECKPOINT = 128;
const MAX_CATCH_UP_TRIES = 60;
const CATCH_UP_PAUSE_MS = 500;

/** Stored as JSON with the lease, so its fields keep their names. */
interface Checkpoint {
  readonly nextBucket: number;
  readonly tally: RunCounts;
}

type RunProgress = (step: 'Reading' | 'Comparing', share: number) => void;

/**
 * Carries out a requested run from its checkpoint: compares our ledger, a provider's API and its statements, and never
 * moves money. The run is still `running` afterwards if another process holds its lease.
 */
export class RunReconciliation extends LedgerCommand<{ runId: string; onProgress?: RunProgress }, Run> {}

@CommandHandler(RunReconciliation)
export class RunReconciliationHandler implements ICommandHandler<RunReconciliation>, BeforeApplicationShutdown {
  private readonly logger = new Logger(RunReconciliation.name);
  private readonly stopping = new AbortController();
  private readonly attempts = new Map<string, Promise<Run>>();
  /** A process works on one run at a time, which bounds its memory. */
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly ledger: Ledger,
    private readonly commands: CommandBus,
    private readonly models: ReadModels,
    private readonly search: ReconciliationSearch,
    private readonly payments: AccountPayments,
    private readonly breaks: Breaks,
    private readonly store: StatementStore,
    private readonly providers: Providers,
    private readonly clock: Clock,
  ) {}

  execute({ input: { runId, onProgress } }: RunReconciliation): Promise<Run> {
    const known = this.attempts.get(runId);
    if (known) return known;
    const attempt = this.queue
      .then(() => this.underLease(runId, onProgress))
      .finally(() => this.attempts.delete(runId));
    this.attempts.set(runId, attempt);
    this.queue = attempt.catch(() => undefined);
    return attempt;
  }

  async beforeApplicationShutdown(): Promise<void> {
    this.stopping.abort();
    await this.queue;
  }

  private async underLease(runId: string, onProgress?: RunProgress): Promise<Run> {
    const run = await this.search.run(runId);
    const lease = new Lease(this.store, runId, this.clock);
    const held = run.status === 'running' && !this.stopping.signal.aborted ? await lease.take() : undefined;
    if (!held) return run;
    const overtaken = new AbortController();
    const signal = AbortSignal.any([this.stopping.signal, overtaken.signal]);
    const renew = async (checkpoint?: Checkpoint): Promise<void> => {
      if (!(await lease.renew(checkpoint))) overtaken.abort();
    };
    const timer = setInterval(() => {
      renew().catch((error: unknown) => this.logger.warn(`Could not renew the lease on ${runId}`, error));
    }, RENEW_EVERY_MS);
    try {
      const start =
        held.checkpoint === null
          ? { nextBucket: 0, tally: emptyCounts() }
          : (JSON.parse(held.checkpoint) as Checkpoint);
      const report = await this.compare(run, start, signal, renew, onProgress);
      return await this.end({ type: 'ReconciliationFinished', runId, report }, lease);
    } catch (error) {
      const failures = held.failures + Number(!signal.aborted);
      const isHopeless = failures >= MAX_FAILURES || (error instanceof Refusal && error.kind === 'invalid');
      const failure = error instanceof Refusal ? error.message : 'Something went wrong, and has been logged.';
      if (isHopeless) await this.end({ type: 'ReconciliationFailed', runId, failure }, lease);
      else await lease.release(failures);
      if (signal.aborted) return run;
      throw error;
    } finally {
      clearInterval(timer);
    }
  }

  private async end(input: RunEnding, lease: Lease): Promise<Run> {
    const command = { stream: RUNS_STREAM, decider: endRun, input, origin: systemOrigin('reconciliation') };
    const run = await this.ledger.transact(command, (stream) => getRun(stream, input.runId));
    await lease.end();
    return run;
  }

  private async compare(
    run: Run,
    { nextBucket, tally: counts }: Checkpoint,
    signal: AbortSignal,
    save: (checkpoint: Checkpoint) => Promise<void>,
    onProgress?: RunProgress,
  ): Promise<Report> {
    const origin = systemOrigin('reconciliation');
    const records = recordsOf(this.providers, run);
    const timeZone = await this.ledger.read(calendarSlice.streams, (stream) => stream.state(calendarSlice).timeZone);
    const sources = { payments: this.payments, breaks: this.breaks, records, store: this.store, timeZone, signal };
    const collector = await Collector.open(run, sources, nextBucket);
    try {
      onProgress?.('Reading', 0);
      await caughtUp(this.models, paymentsProjection, signal);
      await caughtUp(this.models, reconciliationProjection, signal);
      await collector.collect();
      for (const input of collector.daily.of(run))
        await this.ledger.transact({ stream: MOVEMENTS_STREAM, decider: postMovements, input, origin });
      // We log a charge before the provider hears of it, so the ledger, read last, has all that the provider showed.
      await caughtUp(this.models, paymentsProjection, signal);

      const isDue = collector.isDue.bind(collector);
      const matcher = new Matcher(
        run,
        { ...sources, ledger: this.ledger, commands: this.commands, origin, now: this.clock.now(), isDue },
        counts,
      );
      for (let bucket = nextBucket; bucket < BUCKETS;) {
        for (const sides of await collector.take(bucket++)) matcher.compare(sides);
        if (matcher.mismatchCount < MAX_MISMATCHES && bucket % BUCKETS_PER_CHECKPOINT !== 0) continue;
        await matcher.recheck();
        await save({ nextBucket: bucket, tally: counts });
        onProgress?.('Comparing', bucket / BUCKETS);
        signal.throwIfAborted();
      }
      return { ...counts, otherSales: collector.otherSales };
    } finally {
      await collector.close();
    }
  }
}

/** As `ReadModels.fresh`, but it tries again, since a run can wait longer than a request. */
async function caughtUp(models: ReadModels, projection: Projection, signal: AbortSignal): Promise<void> {
  for (let tries = 1; ; tries++) {
    try {
      await models.fresh(projection);
      return;
    } catch (error) {
      if (!(error instanceof Refusal) || tries === MAX_CATCH_UP_TRIES) throw error;
    }
    await pause(CATCH_UP_PAUSE_MS, signal);
    signal.throwIfAborted();
  }
}
