import { Logger } from '@nestjs/common';
import { type Refusal, unavailable } from '#core/refusal';
import { Clock, HOUR_MS, keepPolling, pause, SECOND_MS, toIso } from '#core/time';
import { MAX_SKEW_MS } from './domain/clock-corrections.js';

/** How far a clock may be from the database's. Instances that keep within it also agree with each other. */
const TOLERANCE_MS = MAX_SKEW_MS / 2;
/** How far before the deployment's creation a clock may read. It exceeds any zone's offset, since a hardware clock kept in local time is the usual fault of a new machine. */
const BEFORE_CREATION_MS = 15 * HOUR_MS;
const CHECK_EVERY_MS = SECOND_MS;
const RECHECK_AFTER_MS = 250;
/** The longest that a freeze waits for the database's time. */
const RECHECK_WITHIN_MS = SECOND_MS;
/** A slower answer says too little about when the database read its clock. */
const MAX_ROUND_TRIP_MS = 2 * SECOND_MS;
const SETTLE_MS = HOUR_MS;

/** What a clock can be compared with. */
export interface ClockReferences {
  /** Resolves to undefined where the database shares this machine's clock. */
  readonly databaseTime?: () => Promise<number | undefined>;
  /** When the deployment was created. It counts only where the database has no clock of its own. */
  readonly createdAt?: number;
}

export interface ClockHealth {
  readonly inStep: boolean;
  /** How far this instance's clock is ahead of the database's. Null where they are the same clock. */
  readonly offsetSeconds: number | null;
  /** How often it has jumped since the process started. Waking from sleep can look the same. */
  readonly jumps: number;
}

/**
 * The machine's clock, compared with the database's. While they disagree it tells the database's time, so that what
 * must work regardless is still dated well. One machine cannot tell a jump from downtime, so there the clock is believed.
 */
export class CheckedClock extends Clock {
  private readonly logger = new Logger(CheckedClock.name);
  /** The database's time is this plus `elapsed()`, so a jump of the machine's clock shows at once, without a query. */
  private databaseBase: number | undefined;
  /** The machine's time is this plus `elapsed()`, unless it has jumped. Set while `run` watches it. */
  private ownBase: number | undefined;
  private checkedAt = -Infinity;
  private checking: Promise<void> | undefined;
  private wasInStep = true;
  private jumps = 0;
  private jumpedAheadAt = -Infinity;

  constructor(
    private readonly own: Clock,
    private readonly references: ClockReferences = {},
  ) {
    super();
  }

  override now(): number {
    const now = this.own.now();
    const offset = this.offsetAt(now);
    return Math.abs(offset) > TOLERANCE_MS ? now - offset : now;
  }

  override elapsed(): number {
    return this.own.elapsed();
  }

  /** Why this instance must not write, if it must not. */
  get refusal(): Refusal | undefined {
    const { fault } = this;
    return fault === undefined ? undefined : unavailable('clock_out_of_step', `${fault} Nothing was recorded.`);
  }

  get fault(): string | undefined {
    const now = this.own.now();
    const offset = this.offsetAt(now);
    if (Math.abs(offset) > TOLERANCE_MS) {
      const seconds = Math.round(Math.abs(offset) / SECOND_MS);
      return `This instance's clock is ${seconds} seconds ${offset > 0 ? 'ahead of' : 'behind'} the database's.`;
    }
    const { createdAt = -Infinity } = this.references;
    if (this.databaseBase !== undefined || now >= createdAt - BEFORE_CREATION_MS) return undefined;
    return `This machine's clock says ${toIso(now)}, but the ledger was created at ${toIso(createdAt)}.`;
  }

  /** Whether to `recheck` before refusing. After a sleep the clocks only seem to disagree. */
  get isInDoubt(): boolean {
    return Math.abs(this.offsetAt(this.own.now())) > TOLERANCE_MS && this.elapsed() - this.checkedAt > RECHECK_AFTER_MS;
  }

  /** Whether it has jumped ahead in the last hour, with no database to say that it was right to. */
  get hasJustJumped(): boolean {
    this.watchForJump();
    return this.databaseBase === undefined && this.elapsed() - this.jumpedAheadAt < SETTLE_MS;
  }

  get health(): ClockHealth {
    this.watchForJump();
    const offsetSeconds = this.databaseBase === undefined ? null : this.offsetAt(this.own.now()) / SECOND_MS;
    return { inStep: this.fault === undefined, offsetSeconds, jumps: this.jumps };
  }

  /** Asks the database for its time. Callers share one query. */
  check(): Promise<void> {
    return (this.checking ??= this.compare().finally(() => (this.checking = undefined)));
  }

  /** Never fails, and never waits long. Without an answer, the last comparison stands. */
  async recheck(): Promise<void> {
    const answered = new AbortController();
    await Promise.race([this.check().catch(() => undefined), pause(RECHECK_WITHIN_MS, answered.signal)]);
    answered.abort();
    this.checkedAt = this.elapsed();
  }

  run(signal: AbortSignal): Promise<void> {
    this.ownBase = this.own.now() - this.elapsed();
    const report = (error: unknown): void => this.logger.error("Could not read the database's clock", error);
    return keepPolling(() => this.check(), CHECK_EVERY_MS, signal, report);
  }

  private offsetAt(now: number): number {
    return this.databaseBase === undefined ? 0 : Math.round(now - this.databaseBase - this.elapsed());
  }

  private async compare(): Promise<void> {
    this.watchForJump();
    const askedAt = this.elapsed();
    const time = await this.references.databaseTime?.();
    this.checkedAt = this.elapsed();
    const isTelling = this.checkedAt - askedAt <= MAX_ROUND_TRIP_MS || this.databaseBase === undefined;
    if (time !== undefined && isTelling) this.databaseBase = time - (askedAt + this.checkedAt) / 2;

    const { fault } = this;
    if (fault !== undefined && this.wasInStep)
      this.logger.error(`${fault} It records only what stops or settles money.`);
    if (fault === undefined && !this.wasInStep) this.logger.warn('The clock is in step again');
    this.wasInStep = fault === undefined;
  }

  private watchForJump(): void {
    if (this.ownBase === undefined) return;
    const jumpMs = this.own.now() - this.elapsed() - this.ownBase;
    this.ownBase += jumpMs;
    if (Math.abs(jumpMs) <= TOLERANCE_MS) return;
    this.jumps++;
    if (jumpMs > 0) this.jumpedAheadAt = this.elapsed();
    const how = jumpMs > 0 ? 'ahead, or the machine has slept' : 'back';
    this.logger.warn(`The clock has jumped ${Math.round(Math.abs(jumpMs) / SECOND_MS)} seconds ${how}`);
  }
}
