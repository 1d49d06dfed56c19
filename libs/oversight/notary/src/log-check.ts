import { Injectable, Logger } from '@nestjs/common';
import { z } from 'zod';
import type { Job, JobResult } from '#core/jobs';
import type { Fault } from '#core/proofs';
import { Refusal } from '#core/refusal';
import { Clock, HOUR_MS, pause, SECOND_MS, toIso } from '#core/time';
import { CheckpointStore, type CheckpointView, viewOfCheckpoint } from './checkpoint-store.js';
import { type Backlog, isDivergence } from './log-tree.js';
import { Notary } from './notary.js';
import { TILE_COMMITS } from './read-models/merkle-tree.js';

const MAX_POLL_MS = 5_000;
const TILES_PER_STEP = 64;
const REST_BETWEEN_PASSES_MS = HOUR_MS;

export const checkpointEnvironment = z.object({
  CHECKPOINT_SECONDS: z.coerce.number().int().min(1).max(86_400).default(60),
});

/** How often checkpoints are signed. The class is also the injection token. */
export class CheckpointSchedule {
  constructor(readonly values: Readonly<z.output<typeof checkpointEnvironment>>) {}
}

export const VERIFICATION_STATUSES = ['unchecked', 'intact', 'diverged'] as const;

export interface VerificationStatus {
  readonly status: (typeof VERIFICATION_STATUSES)[number];
  readonly fault: string | null;
  readonly checkedAt: string | null;
  readonly verifiedCommits: number;
  readonly verifiedAt: string | null;
  readonly checkpoint: CheckpointView | null;
}

/** Publishes checkpoints on a schedule. Before each it reads a little of the log again, and so in time all of it. */
@Injectable()
export class LogCheck implements Job {
  readonly name = 'checkpoint';
  readonly callsProvider = false;
  readonly everyMs: number;
  private readonly intervalMs: number;
  private readonly logger = new Logger(LogCheck.name);

  constructor(
    private readonly notary: Notary,
    private readonly store: CheckpointStore,
    private readonly clock: Clock,
    { values }: CheckpointSchedule,
  ) {
    this.intervalMs = values.CHECKPOINT_SECONDS * SECOND_MS;
    this.everyMs = Math.min(this.intervalMs / 2, MAX_POLL_MS);
  }

  async *due(now: number): AsyncIterable<string> {
    const { fault, checked_at } = await this.store.check();
    // A fault holds up every payment, so its repair should be noticed soon.
    if (fault !== null || !isWithin(checked_at, now, this.intervalMs)) yield 'log';
  }

  async run(): Promise<JobResult> {
    try {
      await this.step('wait');
      await this.notary.sign('wait');
      return 'done';
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (isDivergence(error)) this.logger.error(`No checkpoint is signed. ${error.message}`);
      return 'later';
    }
  }

  async status(): Promise<VerificationStatus> {
    const [{ fault: recorded, checked_at, passed_at, passed_size }, latest] = await Promise.all([
      this.store.check(),
      this.store.latest(),
    ]);
    const fault = this.notary.unacceptedLoss ?? recorded;
    return {
      status: fault !== null ? 'diverged' : checked_at === null ? 'unchecked' : 'intact',
      fault,
      checkedAt: checked_at === null ? null : toIso(checked_at),
      verifiedCommits: passed_size,
      verifiedAt: passed_at === null ? null : toIso(passed_at),
      checkpoint: latest ? viewOfCheckpoint(latest) : null,
    };
  }

  /** Checks the last recorded fault again, and refuses if it is still there. It works with no service running. */
  async clearRepairedFault(): Promise<void> {
    if ((await this.store.check()).fault !== null) await this.step('read');
  }

  /** Records damage that an export has found. Signing stops at once, and the next step of the check starts there. */
  suspect({ message, details: { index } }: Fault, size: number): Promise<void> {
    const next_tile = typeof index === 'number' ? Math.floor(index / TILE_COMMITS) : 0;
    return this.store.recordCheck({ fault: message, next_tile, pass_size: size });
  }

  /** A pass stays at a damaged tile, so a fault is cleared only once that very tile is sound again. */
  async step(backlog: Backlog, restMs: number = REST_BETWEEN_PASSES_MS): Promise<void> {
    const { tree } = await this.notary.examine(backlog);
    const { next_tile, pass_size, passed_at } = await this.store.check();
    const sound = { fault: null, checked_at: this.clock.now() };
    if (pass_size === null && isWithin(passed_at, sound.checked_at, restMs)) return this.store.recordCheck(sound);

    const [head, size] = [await tree.head(), Math.min(pass_size ?? Infinity, tree.size)];
    let tile = next_tile;
    try {
      for (; tile * TILE_COMMITS < size && tile < next_tile + TILES_PER_STEP; tile++) {
        await tree.recheck(tile, head);
        // SQLite answers without yielding, and payments should not wait for the whole step.
        await pause(0);
      }
    } catch (error) {
      if (isDivergence(error)) await this.store.recordCheck({ fault: error.message, next_tile: tile, pass_size: size });
      throw error;
    }
    await this.store.recordCheck(
      tile * TILE_COMMITS < size
        ? { ...sound, next_tile: tile, pass_size: size }
        : { ...sound, next_tile: 0, pass_size: null, passed_at: sound.checked_at, passed_size: size },
    );
  }
}

/** The distance counts in either direction, so that a clock which was once ahead does not stop the checks. */
function isWithin(then: number | null, now: number, ms: number): boolean {
  return then !== null && Math.abs(now - then) < ms;
}
