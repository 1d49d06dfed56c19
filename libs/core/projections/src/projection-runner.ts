import { randomUUID } from 'node:crypto';
import { Logger } from '@nestjs/common';
import { isOutage } from '#core/database';
import type { EventLog } from '#core/event-log';
import { unavailable } from '#core/refusal';
import { type Clock, pause } from '#core/time';
import { Batch, type Bounds, type Member, pageAfter } from './batch.js';
import { type Checkpoint, type CheckpointTables, emptying, isRebuilding, type Lease } from './checkpoints.js';
import type { Projection } from './projection.js';
import type { ReadModels } from './read-models.js';

/** About the longest that a query waits for a batch, and that another writer waits for the database. */
const MAX_BATCH_MS = 1_000;
/** No query waits for a rebuild's batches, so they may be longer. They stay well within a lease. */
const MAX_REBUILDING_BATCH_MS = 2_000;
const IDLE_MS = 50;
/** SQLite retries a lock this often, so a rest this long lets in any process that has been waiting for the database. */
const YIELD_MS = 100;
const AFTER_FAILURE_MS = 1_000;
/** How long after its last batch a runner keeps a projection. If it has died, another then takes over. */
const LEASE_MS = 3_000;
/** A lease that ends later than this was taken by a clock that runs ahead, and must not outlive its owner by as much. */
const MAX_LEASE_MS = 2 * LEASE_MS;

export class ProjectionRunner {
  private readonly logger = new Logger(ProjectionRunner.name);
  private readonly owner = randomUUID();
  private readonly failures = new Map<string, { at: number; error: unknown }>();

  constructor(
    private readonly models: ReadModels,
    private readonly log: EventLog,
    private readonly clock: Clock,
  ) {}

  /** Keeps the read models up to date until the signal is aborted. */
  async run(signal: AbortSignal): Promise<void> {
    let isUpgraded = false;
    while (!signal.aborted) {
      try {
        if (!isUpgraded) await this.resetOutdated();
        isUpgraded = true;
        const startedAt = this.clock.now();
        await this.step({ lingers: true });
        await this.rest(startedAt, signal);
      } catch (error) {
        this.logger.error('Could not follow the log', error);
        await pause(AFTER_FAILURE_MS, signal);
      }
    }
    await this.handOver();
  }

  /** Empties the models and returns when they have caught up, whether this runner or another did the work. */
  async rebuild(projections: readonly Projection[], onProgress?: (share: number) => void): Promise<void> {
    for (const projection of projections) await this.models.reset(projection);
    for (;;) {
      const startedAt = this.clock.now();
      await this.step({ maxMs: MAX_REBUILDING_BATCH_MS });
      for (const { name } of projections) {
        const failure = this.failures.get(name);
        if (failure && !isOutage(failure.error))
          throw unavailable('rebuild_failed', `The ${name} read model could not be rebuilt.`);
      }
      const open = (await this.models.checkpoints()).filter(
        (checkpoint) => isRebuilding(checkpoint) && projections.some(({ name }) => name === checkpoint.name),
      );
      onProgress?.(Math.min(1, ...open.map(({ position, rebuild_until }) => position / (rebuild_until + 1))));
      if (open.length === 0) return this.handOver();
      await this.rest(startedAt);
    }
  }

  /** Done only at start-up, so that during an upgrade the old and the new release do not undo each other's work. */
  async resetOutdated(): Promise<void> {
    for (const { name, version } of await this.models.checkpoints()) {
      const projection = this.projection(name);
      if (!isFor(projection, version)) await this.models.reset(projection);
    }
  }

  /** Moves every projection that this runner may own on by one batch. Returns the size of the largest. */
  async step({ lingers = false, maxMs = MAX_BATCH_MS }: Partial<Omit<Bounds, 'until'>> = {}): Promise<number> {
    // Projections at the same checkpoint share a batch.
    const byCheckpoint = new Map<string, Member[]>();
    const furthestFirst = (await this.models.checkpoints()).sort((a, b) => b.position - a.position);
    for (const checkpoint of furthestFirst) {
      const projection = this.projection(checkpoint.name);
      if (!this.mayRun(projection, checkpoint)) continue;
      if (checkpoint.version !== projection.version)
        await this.models.emptyMore(projection).catch((error: unknown) => this.fail(checkpoint, error));
      else
        byCheckpoint.set(checkpoint.hash, [...(byCheckpoint.get(checkpoint.hash) ?? []), { projection, checkpoint }]);
    }
    let [largest, until] = [0, Infinity];
    for (const members of byCheckpoint.values()) {
      const batch = await this.advance(members, { until, maxMs, lingers: lingers && byCheckpoint.size === 1 });
      largest = Math.max(largest, batch?.applied ?? 0);
      // Projections that are further behind stop at this position, and from then on share these ones' batches.
      until = batch?.last.position ?? until;
    }
    return largest;
  }

  /** Follows every step, so that other writers get at the database and this thread hears its messages. */
  private rest(stepStartedAt: number, signal?: AbortSignal): Promise<void> {
    return pause(this.clock.now() - stepStartedAt < MAX_BATCH_MS / 2 ? IDLE_MS : YIELD_MS, signal);
  }

  private mayRun(projection: Projection, { name, version, owner, lease_until }: Checkpoint): boolean {
    const now = this.clock.now();
    const hasJustFailed = now < (this.failures.get(name)?.at ?? -Infinity) + AFTER_FAILURE_MS;
    if (hasJustFailed || !isFor(projection, version)) return false;
    return owner === this.owner || lease_until <= now || lease_until > now + MAX_LEASE_MS;
  }

  /** A rebuild that began before a restore would otherwise last until the log had grown back. */
  private async awaitsLostCommits({ position, rebuild_until }: Checkpoint): Promise<boolean> {
    return position < rebuild_until && (await this.log.lastPosition()) < rebuild_until;
  }

  private async advance(members: readonly Member[], bounds: Bounds): Promise<Batch | undefined> {
    const from = members[0]?.checkpoint;
    if (!from) return undefined;
    const page = await pageAfter(this.log, from, bounds.until);
    if (!page?.length) {
      for (const { projection, checkpoint } of members) {
        if (page && !(await this.awaitsLostCommits(checkpoint))) continue;
        this.logger.warn(`The log no longer holds the checkpoint of ${projection.name}; rebuilding it`);
        await this.models.reset(projection);
      }
      return undefined;
    }
    const batch = new Batch(this.log, this.clock, from, bounds);
    const lease = (): Lease => ({ owner: this.owner, lease_until: this.clock.now() + LEASE_MS });
    try {
      await this.models.db.transaction((db) => batch.apply(db, members, page, lease));
      return batch.applied > 0 ? batch : undefined;
    } catch (error) {
      const failed = batch.current ? [batch.current] : members;
      for (const { checkpoint } of failed) this.fail(checkpoint, error);
      const others = members.filter((member) => !failed.includes(member));
      return this.advance(others, bounds);
    }
  }

  /** One failing projection must not hold up the others. */
  private fail({ name, position }: Checkpoint, error: unknown): void {
    this.failures.set(name, { at: this.clock.now(), error });
    this.logger.error(`The ${name} projection failed after position ${position}`, error);
  }

  /** Spares the next runner the wait for this one's leases. */
  private async handOver(): Promise<void> {
    await this.models.db
      .tables<CheckpointTables>()
      .updateTable('checkpoints')
      .set({ lease_until: 0 })
      .where('owner', '=', this.owner)
      .execute()
      .catch((error: unknown) => this.logger.warn('Could not hand the projections over', error));
  }

  private projection(name: string): Projection {
    const projection = this.models.projections.find((candidate) => candidate.name === name);
    if (!projection) throw new Error(`No projection is named ${name}`);
    return projection;
  }
}

function isFor({ version }: Projection, stored: string): boolean {
  return stored === version || stored === emptying(version);
}
