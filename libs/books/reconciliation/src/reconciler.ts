import { randomUUID } from 'node:crypto';
import { type BeforeApplicationShutdown, Injectable, Logger } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { Ledger, type Origin, ReadModels, systemOrigin } from '#core/ledger';
import { paymentsProjection } from '#spending/payments';
import { Providers } from '#spending/providers';
import { Refusal } from '#core/refusal';
import { Clock, DAY_MS } from '#core/time';
import { calendarSlice } from '#books/journal';
import { BUCKETS } from '#books/statements';
import { StatementStore } from './statements/store.js';
import { accountNamed, derivedId, recordsOf } from './accounts.js';
import { MOVEMENTS_STREAM, postMovements } from './domain/movements.js';
import { emptyTally, type Tally } from './domain/report.js';
import {
  actorOf,
  endRun,
  getRun,
  type Report,
  requestRun,
  type Run,
  RUNS_STREAM,
  type RunTerms,
} from './domain/runs.js';
import { Examination } from './examination.js';
import { Gathering } from './gathering.js';
import { Lease, RENEW_EVERY_MS } from './lease.js';
import { caughtUp, LedgerSide } from './ledger-side.js';
import { reconciliationProjection } from './read-model.js';

const MAX_REQUESTED_DAYS = 366;
const MAX_FAILURES = 20;
const MAX_DOUBTS = 500;
const BUCKETS_PER_CHECKPOINT = 128;

export interface RunRequest {
  readonly provider: string;
  /** By default, a day before `to`. */
  readonly from?: number;
  /** By default, now. */
  readonly to?: number;
}

interface Checkpoint {
  readonly nextBucket: number;
  readonly tally: Tally;
}

export type RunProgress = (step: 'Reading' | 'Comparing', share: number) => void;

/** Compares our ledger, a provider's API and its statements. It reads from the provider, and never moves money. */
@Injectable()
export class Reconciler implements BeforeApplicationShutdown {
  private readonly logger = new Logger(Reconciler.name);
  private readonly stopping = new AbortController();
  private readonly attempts = new Map<string, Promise<Run>>();
  /** A process works on one run at a time, which bounds its memory. */
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly ledger: Ledger,
    private readonly commands: CommandBus,
    private readonly models: ReadModels,
    private readonly store: StatementStore,
    private readonly providers: Providers,
    private readonly clock: Clock,
  ) {}

  /** Records the request. The job, or a call of `attempt`, carries it out. */
  async request({ provider, ...range }: RunRequest, origin: Origin): Promise<Run> {
    const { to = this.clock.now() + 1, from = to - DAY_MS } = range;
    if (from >= to || to - from > MAX_REQUESTED_DAYS * DAY_MS)
      throw new Refusal('invalid', 'invalid_range', `from must be before to, by at most ${MAX_REQUESTED_DAYS} days.`);
    const account = accountNamed(this.providers, provider);
    return this.record({ ...account, runId: derivedId('run', randomUUID()), trigger: 'request', from, to }, origin);
  }

  record(terms: RunTerms, origin: Origin): Promise<Run> {
    const command = { stream: RUNS_STREAM, decider: requestRun, input: { ...terms, by: actorOf(origin) }, origin };
    return this.ledger.transact(command, (stream) => getRun(stream, terms.runId));
  }

  get(runId: string): Promise<Run> {
    return this.ledger.read(RUNS_STREAM, (stream) => getRun(stream, runId));
  }

  /** Takes a run on from its checkpoint. It is still `running` afterwards if another process holds it. */
  attempt(runId: string, onProgress?: RunProgress): Promise<Run> {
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
    const run = await this.get(runId);
    const lease = new Lease(this.store, runId, this.clock);
    const held = run.status === 'running' && !this.stopping.signal.aborted ? await lease.take() : undefined;
    if (!held) return run;
    const overtaken = new AbortController();
    const signal = AbortSignal.any([this.stopping.signal, overtaken.signal]);
    const renew = async (checkpoint?: Checkpoint): Promise<void> => {
      if (!(await lease.renew(checkpoint))) overtaken.abort();
    };
    const timer = setInterval(() => {
      renew().catch((error: unknown) => this.logger.warn(`Could not renew the hold on ${runId}`, error));
    }, RENEW_EVERY_MS);
    try {
      const start = held.checkpoint === null ? undefined : (JSON.parse(held.checkpoint) as Checkpoint);
      const report = await this.compare(
        run,
        start ?? { nextBucket: 0, tally: emptyTally() },
        signal,
        renew,
        onProgress,
      );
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

  private async end(input: Parameters<typeof endRun.decide>[1], lease: Lease): Promise<Run> {
    const command = { stream: RUNS_STREAM, decider: endRun, input, origin: systemOrigin('reconciliation') };
    const run = await this.ledger.transact(command, (stream) => getRun(stream, input.runId));
    await lease.end();
    return run;
  }

  private async compare(
    run: Run,
    { nextBucket, tally }: Checkpoint,
    signal: AbortSignal,
    save: (checkpoint: Checkpoint) => Promise<void>,
    onProgress?: RunProgress,
  ): Promise<Report> {
    const origin = systemOrigin('reconciliation');
    const records = recordsOf(this.providers, run);
    const timeZone = await this.ledger.read(calendarSlice.streams, (stream) => stream.state(calendarSlice).timeZone);
    const sources = {
      ledger: new LedgerSide(this.models.db, run),
      records,
      store: this.store,
      timeZone,
      signal,
    };
    const gathering = await Gathering.open(run, sources, nextBucket);
    try {
      onProgress?.('Reading', 0);
      await caughtUp(this.models, paymentsProjection, signal);
      await caughtUp(this.models, reconciliationProjection, signal);
      await gathering.gather();
      for (const input of gathering.daily.of(run))
        await this.ledger.transact({ stream: MOVEMENTS_STREAM, decider: postMovements, input, origin });
      // The provider acts only on what our log holds. So the log, read after the provider, has all that it showed.
      await caughtUp(this.models, paymentsProjection, signal);

      const isDue = gathering.isDue.bind(gathering);
      const examination = new Examination(
        run,
        { ...sources, log: this.ledger, commands: this.commands, origin, now: this.clock.now(), isDue },
        tally,
      );
      for (let bucket = nextBucket; bucket < BUCKETS;) {
        for (const dossier of await gathering.take(bucket++)) examination.glance(dossier);
        if (examination.doubts < MAX_DOUBTS && bucket % BUCKETS_PER_CHECKPOINT !== 0) continue;
        await examination.settleDoubts();
        await save({ nextBucket: bucket, tally });
        onProgress?.('Comparing', bucket / BUCKETS);
        signal.throwIfAborted();
      }
      return { ...tally, otherSales: gathering.otherSales };
    } finally {
      await gathering.close();
    }
  }
}
