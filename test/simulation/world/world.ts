import type { INestApplicationContext } from '@nestjs/common';
import { isOutage } from '#database';
import { type AppendResult, type Commit, type EventLog, SqliteLog } from '#event-log';
import { Refusal } from '#refusal';
import { Bank } from './bank.js';
import { Instance } from './instance.js';
import { Random } from './random.js';
import { SharedDatabase } from './stores.js';
import { Timeline } from './timeline.js';

/** Shortly before a month's end, a leap day, and the nights on which New York's clocks change. */
const EPOCHS = ['2027-01-31T09:00Z', '2028-02-28T12:00Z', '2027-03-13T20:00Z', '2027-11-06T20:00Z'].map(Date.parse);

/** A bug put in on purpose, from outside the product. */
export interface Mutant {
  beforeAppend?(commits: readonly Commit[], log: EventLog): Promise<readonly Commit[]>;
  inInstance?(app: INestApplicationContext, world: World): void;
}

/** All that one seed's instances share. */
export class World {
  readonly timeline: Timeline;
  /** Decides delays, faults and what providers say. */
  readonly network: Random;
  readonly risks: Readonly<Record<'append' | 'read' | 'provider' | 'cooling' | 'lagMs', number>>;
  readonly log = new SqliteLog(':memory:');
  readonly readModels = new SharedDatabase();
  readonly vault = new SharedDatabase();
  readonly bank = new Bank(this);
  readonly instances: Instance[];
  readonly trace: string[] = [];
  /** What has happened at least once. */
  readonly reached = new Set<string>();
  /** Errors that no injected fault explains. */
  readonly surprises: string[] = [];
  /** While true, nothing goes wrong. */
  calm = true;
  projectionsPausedUntil = 0;
  /** When the last call that its sender has given up on will have arrived. */
  lateUntil = 0;
  private readonly landings: { elapsed: number; position: number }[] = [];

  constructor(
    readonly seed: number,
    readonly mutant?: Mutant,
  ) {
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
    if (result === 'conflict' || result[0]! <= this.position) {
      this.note(result === 'conflict' ? 'append: conflict' : 'append: already there', who, commits[0]!.stream);
      return result;
    }
    if (commits.length > 1) this.reached.add('append: batch');
    this.landings.push({ elapsed: this.timeline.elapsed, position: result.at(-1)! });
    commits.forEach(({ stream, revision, body }, index) => {
      const types = [...body.matchAll(/^\{"type":"(\w+)"/gm)].map(([, type]) => type).join(' ');
      this.note('commit', who, `@${result[index]!} ${stream}/${revision} ${types} ${/pay_\w+/.exec(body)?.[0] ?? ''}`);
    });
    return result;
  }

  async close(): Promise<void> {
    await Promise.all([this.log.close(), this.readModels.direct.close(), this.vault.direct.close()]);
  }
}
