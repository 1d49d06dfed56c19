import { Injectable, Logger } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { LogCheck, type VerificationStatus } from '#oversight/notary';
import { ServiceState } from '#context/directory';
import { EventLog, isArchiveFault, TieredLog } from '#core/event-log';
import { CheckedClock, type ClockHealth, Configuration, Ledger, parseCommit } from '#core/ledger';
import { type ProjectionStatus, ReadModels } from '#core/projections';
import { PaymentSearch } from '#spending/payments';
import { unavailable } from '#core/refusal';
import { pause, SECOND_MS, toIso } from '#core/time';
import { Vault } from '#core/vault';
import { OperationsOptions } from '../options.js';

const ANSWER_WITHIN_MS = 2_000;
/** Anyone may ask for readiness, and must not be able to load the stores by asking often. */
const PROBE_EVERY_MS = 500;
const LAG_SAMPLE_COMMITS = 200;
const UNWRITABLE = 'Its disk may be full, or its database read-only.';

export interface StoreHealth {
  readonly log: boolean;
  readonly vault: boolean;
  readonly readModels: boolean;
}

export interface ReadinessCondition {
  readonly name: string;
  readonly met: boolean;
}

export interface ProjectionHealth {
  readonly name: string;
  readonly rebuilding: boolean;
  readonly lagCommits: number;
  readonly lagSeconds: number;
}

export interface UnknownOutcomes {
  readonly count: number;
  readonly oldestSeconds: number;
}

interface Probed {
  readonly stores: StoreHealth;
  readonly logWritable: boolean;
  readonly vaultWritable: boolean;
}

/** For each condition of readiness, by its name in the metrics: what is wrong, or false when it is met. */
type Problems = Readonly<Record<string, string | false | undefined>>;

/** A part that could not be read is null. */
export interface HealthReport {
  readonly ready: boolean;
  readonly problems: string[];
  readonly conditions: ReadinessCondition[];
  readonly stores: StoreHealth;
  readonly clock: ClockHealth;
  /** How many streams have a commit that is altered, missing or unreadable. */
  readonly damagedStreams: number | null;
  readonly archiveReadable: boolean | null;
  readonly pausedAt: string | null;
  readonly restoreUnchecked: boolean;
  readonly projections: ProjectionHealth[] | null;
  readonly unknownOutcomes: UnknownOutcomes | null;
  readonly verification: VerificationStatus | null;
}

/** Gives null when the work fails or hangs, since that is when a health report is needed most. */
function orNull<Result>(work: Promise<Result>): Promise<Result | null> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, ANSWER_WITHIN_MS, null);
    void work
      .catch(() => null)
      .then(resolve)
      .finally(() => clearTimeout(timer));
  });
}

function messagesOf(problems: Problems): string[] {
  return Object.values(problems).filter((problem) => typeof problem === 'string');
}

/** How this instance and its stores are doing. */
@Injectable()
export class Health {
  private readonly logger = new Logger(Health.name);
  private draining = false;
  private readonly unwritable = new Set<string>();
  private readonly probes = new LRUCache<'stores', Probed>({
    max: 1,
    ttl: PROBE_EVERY_MS,
    fetchMethod: () => this.probe(),
  });

  constructor(
    private readonly log: EventLog,
    private readonly vault: Vault,
    private readonly models: ReadModels,
    private readonly configuration: Configuration,
    private readonly serviceState: ServiceState,
    private readonly payments: PaymentSearch,
    private readonly logCheck: LogCheck,
    private readonly options: OperationsOptions,
    private readonly clock: CheckedClock,
    private readonly ledger: Ledger,
  ) {}

  /** A paused service is ready, and so is one without its archive: users must still be able to reach it and freeze. */
  async requireReady(): Promise<void> {
    const problems = messagesOf(this.problemsWith(await this.probes.forceFetch('stores')));
    if (problems.length > 0) throw unavailable('not_ready', problems.join(' '));
  }

  /** Stops being ready, and gives a load balancer time to notice. */
  async drain(): Promise<void> {
    this.draining = true;
    await pause(this.options.values.DRAIN_SECONDS * SECOND_MS);
  }

  async report(): Promise<HealthReport> {
    const [probed, archiveFault, projections, unknownOutcomes, verification, damaged] = await Promise.all([
      this.probes.forceFetch('stores'),
      orNull(this.archiveFault()),
      orNull(this.projections()),
      orNull(this.unknownOutcomes()),
      orNull(this.logCheck.status()),
      orNull(this.ledger.damagedStreams()),
    ]);
    const { stores } = probed;
    const found = this.problemsWith(probed);
    // The archive's catalogue is in the log, so without the log nothing is known about it.
    const archive = stores.log && (archiveFault ?? 'The archive does not answer.');
    const problems = messagesOf(found);
    const { pausedAt, unchecked } = this.serviceState.lastKnown;
    return {
      ready: problems.length === 0,
      problems: archive ? [...problems, archive] : problems,
      conditions: Object.entries(found).map(([name, problem]) => ({ name, met: !problem })),
      stores,
      clock: this.clock.health,
      damagedStreams: damaged?.length ?? null,
      archiveReadable: stores.log ? !archive : null,
      pausedAt: pausedAt === undefined ? null : toIso(pausedAt),
      restoreUnchecked: unchecked !== undefined,
      projections,
      unknownOutcomes,
      verification,
    };
  }

  /** Every condition of readiness. Anyone may read these sentences, so they name no address, path or user. */
  private problemsWith({ stores: { log, vault, readModels }, logWritable, vaultWritable }: Probed): Problems {
    return {
      serving: this.draining && 'This instance is shutting down.',
      configuration_intact: this.configuration.damage && 'A stored commit of the configuration is altered or missing.',
      clock_in_step: this.clock.fault,
      log_readable: !(log && this.configuration.isCurrent) && 'This instance cannot read the event log.',
      log_writable: !logWritable && `This instance cannot write to the event log. ${UNWRITABLE}`,
      vault_readable: !vault && 'This instance cannot read the vault, or lacks its master key.',
      vault_writable: !vaultWritable && `This instance cannot write to the vault. ${UNWRITABLE}`,
      ledger_whole: this.serviceState.fault,
      read_models_readable: !readModels && 'This instance cannot read the read models.',
    };
  }

  private async probe(): Promise<Probed> {
    const [position, usable, checkpoints, logWritable, vaultWritable] = await Promise.all([
      orNull(this.log.lastPosition()),
      orNull(this.vault.isUsable()),
      orNull(this.models.checkpoints()),
      orNull(this.isWritable('event log', this.log)),
      orNull(this.isWritable('vault', this.vault)),
    ]);
    const stores = { log: position !== null, vault: usable === true, readModels: checkpoints !== null };
    return { stores, logWritable: logWritable === true, vaultWritable: vaultWritable === true };
  }

  /** The cause is logged once, and not at every probe. */
  private async isWritable(name: string, store: Pick<EventLog, 'checkWritable'>): Promise<boolean> {
    try {
      await store.checkWritable?.();
      this.unwritable.delete(name);
    } catch (error) {
      if (!this.unwritable.has(name)) this.logger.error(`The ${name} takes no writes`, error);
      this.unwritable.add(name);
    }
    return !this.unwritable.has(name);
  }

  private async archiveFault(): Promise<string | false> {
    try {
      if (this.log instanceof TieredLog) await this.log.cold.check();
      return false;
    } catch (error) {
      if (isArchiveFault(error)) return error.message;
      throw error;
    }
  }

  private async projections(): Promise<ProjectionHealth[]> {
    const statuses = await this.models.status();
    const end = await this.log.lastPosition();
    return Promise.all(statuses.map((status) => this.lagOf(status, end)));
  }

  /** Positions need not be consecutive, so a long backlog is estimated from how dense its start is. */
  private async lagOf({ name, rebuilding, position }: ProjectionStatus, end: number): Promise<ProjectionHealth> {
    const unseen = position < end ? await this.log.readAll(position, LAG_SAMPLE_COMMITS) : [];
    const [first, last] = [unseen[0], unseen.at(-1)];
    if (!first || !last) return { name, rebuilding, lagCommits: 0, lagSeconds: 0 };
    const scale = Math.max(1, (end - position) / (last.position - position));
    const lagSeconds = this.secondsSince(parseCommit(first).context.at);
    return { name, rebuilding, lagCommits: Math.round(unseen.length * scale), lagSeconds };
  }

  private async unknownOutcomes(): Promise<UnknownOutcomes> {
    const { count, oldestSince } = await this.payments.unknownOutcomes();
    return { count, oldestSeconds: oldestSince === null ? 0 : this.secondsSince(oldestSince) };
  }

  private secondsSince(at: number): number {
    return Math.max(0, this.clock.now() - at) / SECOND_MS;
  }
}
