import { randomUUID } from 'node:crypto';
import { Logger } from '@nestjs/common';
import { isOutage } from '#database';
import type { EventLog } from '#event-log';
import { unavailable } from '#refusal';
import { type Clock, pause } from '#time';
import { parseCommit, type RecordedCommit } from '../recorded-commit.js';
import { type Checkpoint, type CheckpointTables, emptying, isInLog, isRebuilding } from './checkpoints.js';
import { ERA_COMMITS } from './eras.js';
import type { Projection } from './projection.js';
import type { ReadModels } from './read-models.js';

const BATCH_COMMITS = 10_000;
const IDLE_MS = 50;
const BUSY_COMMITS = 100;
const MAX_REST_MS = 1_000;
const REST_PER_WORK = 6;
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
        const applied = await this.step();
        // The busier the log, the longer the rest: a large batch writes each page of an index once for many rows.
        const restMs = Math.min(IDLE_MS + REST_PER_WORK * (this.clock.now() - startedAt), MAX_REST_MS);
        if (applied < BATCH_COMMITS) await this.rest(applied < BUSY_COMMITS ? IDLE_MS : restMs, signal);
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
      const applied = await this.step();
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
      if (applied === 0) await pause(IDLE_MS);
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
  async step(): Promise<number> {
    const pages = new Map<string, RecordedCommit[] | undefined>();
    let largest = 0;
    for (const checkpoint of await this.models.checkpoints()) {
      const projection = this.projection(checkpoint.name);
      if (!this.mayRun(projection, checkpoint)) continue;
      if (checkpoint.version !== projection.version) {
        await this.models.emptyMore(projection).catch((error: unknown) => this.fail(checkpoint, error));
        continue;
      }
      if (!pages.has(checkpoint.hash)) pages.set(checkpoint.hash, await this.pageAfter(checkpoint));
      const page = pages.get(checkpoint.hash);
      if (!page || (page.length === 0 && (await this.awaitsLostCommits(checkpoint)))) {
        this.logger.warn(`The log no longer holds the checkpoint of ${projection.name}; rebuilding it`);
        await this.models.reset(projection);
      } else if (await this.advance(projection, checkpoint, page)) largest = Math.max(largest, page.length);
    }
    return largest;
  }

  /** Ends early once the log has gone quiet, since the batch would get no larger. */
  private async rest(restMs: number, signal: AbortSignal): Promise<void> {
    await pause(IDLE_MS, signal);
    for (let rested = IDLE_MS, seen = 0; rested < restMs && !signal.aborted; rested += IDLE_MS) {
      const last = await this.log.lastPosition();
      if (last === seen) return;
      seen = last;
      await pause(IDLE_MS, signal);
    }
  }

  private mayRun(projection: Projection, { name, version, owner, lease_until }: Checkpoint): boolean {
    const now = this.clock.now();
    const isResting = now < (this.failures.get(name)?.at ?? -Infinity) + AFTER_FAILURE_MS;
    if (isResting || !isFor(projection, version)) return false;
    return owner === this.owner || lease_until <= now || lease_until > now + MAX_LEASE_MS;
  }

  /** A rebuild that began before a restore would otherwise last until the log had grown back. */
  private async awaitsLostCommits({ position, rebuild_until }: Checkpoint): Promise<boolean> {
    return position < rebuild_until && (await this.log.lastPosition()) < rebuild_until;
  }

  private async pageAfter(checkpoint: Checkpoint): Promise<RecordedCommit[] | undefined> {
    // EventStoreDB fails a read from a position that is none of its own, as after a restore or a copy.
    const [page] = await Promise.allSettled([this.log.readAll(checkpoint.position, BATCH_COMMITS)]);
    if (!(await isInLog(this.log, checkpoint))) return undefined;
    if (page.status === 'rejected') throw page.reason;
    return page.value.map(parseCommit);
  }

  private async advance(projection: Projection, from: Checkpoint, page: RecordedCommit[]): Promise<boolean> {
    const last = page.at(-1);
    if (!last) return false;
    const { position, stream, revision, hash } = last.stored;
    try {
      return await this.models.db.transaction(async (db) => {
        // The lease only saves effort. This comparison is what keeps a stalled runner from applying a batch twice.
        const { numUpdatedRows } = await db
          .tables<CheckpointTables>()
          .updateTable('checkpoints')
          .set({
            position,
            stream,
            revision,
            hash,
            commits: from.commits + page.length,
            owner: this.owner,
            lease_until: this.clock.now() + LEASE_MS,
          })
          .where((eb) => eb.and({ name: from.name, version: from.version, position: from.position, hash: from.hash }))
          .executeTakeFirstOrThrow();
        if (numUpdatedRows === 1n) await projection.apply(db, page, Math.floor(from.commits / ERA_COMMITS));
        return numUpdatedRows === 1n;
      });
    } catch (error) {
      this.fail(from, error);
      return false;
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
