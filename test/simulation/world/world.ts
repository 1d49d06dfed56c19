import type { INestApplicationContext, LoggerService } from '@nestjs/common';
import { isOutage } from '#core/database';
import { type AppendResult, type Commit, type EventLog, SqliteLog, type StoredCommit } from '#core/event-log';
import { Refusal } from '#core/refusal';
import { Bank } from './bank.js';
import { Disks } from './disks.js';
import { Instance } from './instance.js';
import type { Link } from './link.js';
import { Random } from './random.js';
import { type Scenario, scenarioOf } from './scenarios.js';
import { type Rows, SharedDatabase } from './stores.js';
import { Timeline } from './timeline.js';

/** Shortly before a month's end, a leap day, and the nights on which New York's clocks change. */
const EPOCHS = ['2027-01-31T09:00Z', '2028-02-28T12:00Z', '2027-03-13T20:00Z', '2027-11-06T20:00Z'].map(Date.parse);

/** An instance has noted on its disk what it saw this long ago. */
const NOTED_WITHIN_MS = 1_000;

/** What a backup or a lagging standby holds. */
export interface Backup {
  readonly position: number;
  readonly at: number;
  readonly vault: Rows;
}

/** A bug put in on purpose, from outside the product. */
export interface Mutant {
  /** Replaces the seed's own, for a bug that only this scenario can show. */
  readonly scenario?: Scenario;
  beforeAppend?(commits: readonly Commit[], log: EventLog): Promise<readonly Commit[]>;
  inInstance?(app: INestApplicationContext, world: World): void;
  /** Takes the bug out of whatever outlives a run. */
  afterRun?(): void;
}

/** All that one seed's instances share. */
export class World {
  readonly scenario: Scenario;
  readonly timeline: Timeline;
  /** Decides delays, faults and what providers say. */
  readonly network: Random;
  readonly risks: Readonly<Record<'append' | 'read' | 'provider' | 'cooling' | 'lagMs', number>>;
  log = new SqliteLog(':memory:');
  readonly readModels = new SharedDatabase();
  readonly vault = new SharedDatabase();
  readonly disks = new Disks();
  readonly bank = new Bank(this);
  readonly instances: Instance[];
  readonly trace: string[] = [];
  /** What has happened at least once. */
  readonly reached = new Set<string>();
  /** Errors that no injected fault explains. */
  readonly surprises: string[] = [];
  /** Every error that the product logs is judged as if it had been thrown. */
  readonly logger: LoggerService = {
    log: () => undefined,
    warn: () => undefined,
    error: (...parts: unknown[]) => parts.filter((part) => part instanceof Error).forEach((part) => this.failed(part)),
  };
  /** While true, nothing goes wrong. */
  calm = true;
  projectionsPausedUntil = 0;
  /** When the last call that its sender has given up on will have arrived. */
  lateUntil = 0;
  /** Set once the log has gone back. `commits` is the whole log as it was just before. */
  loss: { readonly position: number; readonly commits: StoredCommit[]; noticedBy?: number } | undefined;
  /** Set once the machine's clock has jumped ahead. It is corrected when `endedAt` has elapsed. */
  jump: { readonly byMs: number; endedAt: number } | undefined;
  /** By hash, the true time at which each commit reached the log. */
  readonly landedAt = new Map<string, number>();
  /** The appends whose senders have heard that they landed. */
  readonly acknowledged: { elapsed: number; position: number; link: Link }[] = [];
  private readonly landings: { elapsed: number; position: number }[] = [];

  constructor(
    readonly seed: number,
    readonly mutant?: Mutant,
  ) {
    this.scenario = mutant?.scenario ?? scenarioOf(seed);
    const network = (this.network = new Random(seed, 1));
    this.timeline = new Timeline(seed, network.pick(EPOCHS));
    this.risks = {
      append: network.pick([0, 0.03, 0.15]),
      read: network.pick([0, 0.002, 0.01]),
      provider: network.pick([0.05, 0.2, 0.5]),
      cooling: network.pick([0, 0.1, 0.5]),
      lagMs: network.pick([400, 1_500, 4_000]),
    };
    this.instances = ['a', 'b', 'c'].slice(0, network.pick([2, 2, 3])).map((name) => new Instance(name, this));
  }

  get hasLateCalls(): boolean {
    return this.timeline.elapsed <= this.lateUntil;
  }

  /** How far ahead the machine's clock is just now. */
  get jumpMs(): number {
    return this.jump && this.timeline.elapsed <= this.jump.endedAt ? this.jump.byMs : 0;
  }

  get position(): number {
    return this.positionAt(Infinity);
  }

  /** Where the log ended at that moment. */
  positionAt(elapsed: number): number {
    return this.landings.findLast((landing) => landing.elapsed <= elapsed)?.position ?? 0;
  }

  note(what: string, who = '', detail = ''): void {
    this.reached.add(what);
    this.trace.push(`${(this.timeline.elapsed / 1_000).toFixed(3).padStart(8)} ${who.padEnd(3)} ${what} ${detail}`);
  }

  failed(error: unknown): void {
    const cause = error instanceof Refusal ? error.cause : error;
    if (cause !== undefined && !isOutage(cause))
      this.surprises.push(cause instanceof Error ? String(cause.stack) : JSON.stringify(cause));
  }

  async append(sent: readonly Commit[], who: string): Promise<AppendResult> {
    const commits = (await this.mutant?.beforeAppend?.(sent, this.log)) ?? sent;
    const result = await this.log.append(commits);
    if (result === 'conflict' || result <= this.position) {
      this.note(result === 'conflict' ? 'append: conflict' : 'append: already there', who, commits[0]!.stream);
      return result;
    }
    if (commits.length > 1) this.reached.add('append: batch');
    this.landings.push({ elapsed: this.timeline.elapsed, position: result });
    commits.forEach(({ stream, revision, body, hash }, index) => {
      this.landedAt.set(hash, this.timeline.now);
      const types = [...body.matchAll(/^\{"type":"(\w+)"/gm)].map(([, type]) => type).join(' ');
      this.note(
        'commit',
        who,
        `@${result - commits.length + 1 + index} ${stream}/${revision} ${types} ${/pay_\w+/.exec(body)?.[0] ?? ''}`,
      );
    });
    return result;
  }

  /** The next life of a stopped instance, on the same machine. It has yet to be started. */
  replace(stopped: Instance): Instance {
    const successor = new Instance(`${stopped.name.charAt(0)}${Number(stopped.name.slice(1)) + 1}`, this);
    this.instances[this.instances.indexOf(stopped)] = successor;
    return successor;
  }

  /** The log before the vault, as the manual says. */
  async backUp(): Promise<Backup> {
    return { position: this.position, at: this.timeline.now, vault: await this.vault.copy() };
  }

  /** Whether a running instance knows of a commit after this position, and has had time to note it. */
  isWitnessed(after: number): boolean {
    const by = this.timeline.elapsed - NOTED_WITHIN_MS;
    return this.acknowledged.some(({ elapsed, position, link }) => position > after && elapsed <= by && link.alive);
  }

  /** The read models stay as they are, ahead of the log. */
  async goBack({ position, vault }: Backup, withVault: boolean): Promise<void> {
    const [old, log] = [this.log, new SqliteLog(':memory:')];
    await log.appendInOrder(await old.readAll(0, position));
    if (withVault) await this.vault.putBack(vault);
    this.loss = { position, commits: await old.readAll(0, Number.MAX_SAFE_INTEGER) };
    this.log = log;
    for (const landing of this.landings) landing.position = Math.min(landing.position, position);
    await old.close();
  }

  async close(): Promise<void> {
    await Promise.all([this.log.close(), this.readModels.direct.close(), this.vault.direct.close()]);
  }
}
