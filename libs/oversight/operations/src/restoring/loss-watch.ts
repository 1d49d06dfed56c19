import { Injectable, Logger } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ErasureListKeeper, ReapplyLostErasures } from '#oversight/erasure';
import { CheckpointStore } from '#oversight/notary';
import { Batcher } from '#core/database';
import { COMMITS_LOST, ServiceState, RecordLoss } from '#context/directory';
import { EventLog } from '#core/event-log';
import { systemOrigin } from '#core/ledger';
import { Clock, keepPolling, SECOND_MS, toIso } from '#core/time';
import { Vault } from '#core/vault';
import { CLOCK_MARGIN_MS } from './differences.js';
import { LastSeenStore } from './last-seen.js';
import { LogWitness, type SeenCommit } from './log-witness.js';

const CHECK_EVERY_MS = 250;
const SAVE_EVERY_MS = SECOND_MS / 2;
const NOTE_TIMELINE_EVERY_MS = 5 * SECOND_MS;
const MAX_WAITING_FOR_CHECK = 100;

const LOG_DIVERGED =
  'The log contradicts what was signed, so no money moves and no data is released until an operator has repaired it.';

const PROMOTED_UNWATCHED =
  'A standby was promoted while no instance was watching, and may have been behind. If it had every commit, an operator must run `countersign resume`, and otherwise `countersign pause --restored-from TIME` first.';

/** Something that was there at `seenAt`, and is gone. */
type Missing = Pick<SeenCommit, 'position' | 'seenAt'>;

/**
 * Stops a ledger that has lost commits or keys, as in a failover to a standby that was behind. It records the loss as a
 * restore, which pauses every instance until an operator has compared it with the providers.
 */
@Injectable()
export class LossWatch {
  private readonly logger = new Logger(LossWatch.name);
  private readonly checks = new Batcher<undefined, undefined>(async (callers) => {
    await this.look();
    return callers;
  }, MAX_WAITING_FOR_CHECK);
  private hasStarted = false;
  /** Whether this process would have noticed a loss, or knows that somebody has accepted the database as it is. */
  private trustsDatabase = false;
  private timelineNotedAt = -Infinity;
  private vaultSeenAt = 0;
  private saved = '';
  /** From when this instance has yet to put back the keys and erasures that it knows of. */
  private repairFrom: number | undefined;
  /** The recorded loss that this instance last repaired. */
  private repairedFor: number | undefined;

  constructor(
    private readonly witness: LogWitness,
    private readonly log: EventLog,
    private readonly vault: Vault,
    private readonly checkpoints: CheckpointStore,
    private readonly lastSeen: LastSeenStore,
    private readonly serviceState: ServiceState,
    private readonly commands: CommandBus,
    private readonly listKeeper: ErasureListKeeper,
    private readonly clock: Clock,
  ) {
    witness.onLoss = () => serviceState.pauseLocally(COMMITS_LOST);
  }

  async run(signal: AbortSignal): Promise<void> {
    await Promise.all([
      keepPolling(
        () => this.check(),
        CHECK_EVERY_MS,
        signal,
        (error) => this.logger.error('Could not look for lost commits', error),
      ),
      keepPolling(
        () => this.save(),
        SAVE_EVERY_MS,
        signal,
        (error) =>
          this.logger.warn(
            'Could not note how far the log has got, so a loss during a restart may go unnoticed',
            error,
          ),
      ),
    ]);
    // A disk that takes no writes has been reported above.
    await this.save().catch(() => undefined);
  }

  /** When it resolves, whatever this process can tell has been lost is recorded, and the service is paused. */
  check(): Promise<void> {
    if (!this.hasStarted) this.recall();
    return this.checks.add(undefined);
  }

  private recall(): void {
    this.hasStarted = true;
    const earlier = this.lastSeen.read();
    if (!earlier) return;
    this.trustsDatabase = true;
    this.witness.expect(earlier.commit);
    this.vault.changes.seen = Math.max(this.vault.changes.seen, earlier.vaultChanges);
    this.vaultSeenAt = earlier.vaultSeenAt;
  }

  private async save(): Promise<void> {
    const [commit, vaultChanges] = [this.witness.newest, this.vault.changes.seen];
    const summary = `${commit?.hash ?? ''} ${vaultChanges}`;
    // Until its repairs are made, a restart has to find the loss again.
    if (!commit || summary === this.saved || this.repairFrom !== undefined || !this.trustsDatabase) return;
    await this.lastSeen.write({ commit, vaultChanges, vaultSeenAt: this.vaultSeenAt });
    this.saved = summary;
  }

  private async look(): Promise<void> {
    const found = await Promise.all([this.lostCommit(), this.lostKeys(), this.lostCheckpoint()]);
    const [missing] = found.filter((each) => each !== undefined).sort((a, b) => b.seenAt - a.seenAt);
    if (missing) await this.record(missing);
    const { unchecked } = this.serviceState.lastKnown;
    if (unchecked?.detected && unchecked.restoredAt !== this.repairedFor)
      this.repairFrom = Math.min(unchecked.backupAt, this.repairFrom ?? Infinity);
    if (this.repairFrom !== undefined) await this.repair(this.repairFrom);
    this.repairedFor = unchecked?.restoredAt;
    const { fault } = await this.checkpoints.check();
    const doubt = await this.promotionFault();
    if (!this.witness.lost) this.serviceState.pauseLocally(fault === null ? doubt : LOG_DIVERGED);
  }

  /** A new instance remembers nothing, so after a promotion it waits for one that does, or for an operator. */
  private async promotionFault(): Promise<string | undefined> {
    this.trustsDatabase ||=
      this.serviceState.lastKnown.unchecked !== undefined || !(await this.vault.timeline.hasChanged());
    if (!this.trustsDatabase) return PROMOTED_UNWATCHED;
    if (Math.abs(this.clock.now() - this.timelineNotedAt) >= NOTE_TIMELINE_EVERY_MS) {
      this.timelineNotedAt = this.clock.now();
      await this.vault.timeline.accept();
    }
    return undefined;
  }

  private async lostCommit(): Promise<Missing | undefined> {
    await this.witness.check();
    return this.witness.lost;
  }

  private async lostKeys(): Promise<Missing | undefined> {
    const startedAt = this.clock.now();
    if (await this.vault.changes.hasFallen()) return { position: Infinity, seenAt: this.vaultSeenAt };
    this.vaultSeenAt = startedAt;
    return undefined;
  }

  /** Where the vault outlives the log's tail, its checkpoints show the loss even to an instance that has seen nothing. */
  private async lostCheckpoint(): Promise<Missing | undefined> {
    const latest = await this.checkpoints.latest();
    if (!latest || latest.restored_at < (this.serviceState.lastKnown.voidBefore ?? 0)) return undefined;
    const isCut = latest.size > (await this.log.lastPosition());
    return isCut ? { position: latest.size, seenAt: latest.signed_at } : undefined;
  }

  private async record(missing: Missing): Promise<void> {
    this.serviceState.pauseLocally(COMMITS_LOST);
    const backupAt = await this.witness.intactUntil(missing);
    const loss = { backupAt, seenAt: missing.seenAt, latestDate: await this.witness.latestDate() };
    await this.commands.execute(new RecordLoss(loss, systemOrigin('loss-watch')));
    if (this.serviceState.lastKnown.unchecked?.detected)
      this.logger.error(`${COMMITS_LOST} The log is whole up to ${toIso(backupAt)} at least.`);
    this.repairFrom = Math.min(backupAt, this.repairFrom ?? Infinity);
    this.witness.reset();
    await this.witness.check();
  }

  private async repair(from: number): Promise<void> {
    this.serviceState.pauseLocally(COMMITS_LOST);
    await this.vault.reload();
    await this.commands.execute(new ReapplyLostErasures({ since: from - CLOCK_MARGIN_MS }, systemOrigin('loss-watch')));
    this.listKeeper.startOver();
    this.repairFrom = undefined;
  }
}
