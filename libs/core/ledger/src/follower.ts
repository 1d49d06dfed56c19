import { Logger } from '@nestjs/common';
import { Batcher } from '#core/database';
import type { EventLog } from '#core/event-log';
import { type Refusal, unavailable } from '#core/refusal';
import { type Clock, keepPolling } from '#core/time';
import type { Decider, Origin } from './domain/decider.js';
import type { Immutable, Slice } from './domain/slice.js';
import type { Answer } from './decision-batch.js';
import { catchUp, EVEN_IF_DAMAGED, fold } from './folding.js';
import type { Ledger } from './ledger.js';
import { StreamState } from './stream-state.js';

const FOLLOW_EVERY_MS = 250;
const STALE_AFTER_MS = 5_000;
const MAX_WAITING_FOR_REFRESH = 10_000;

/** One stream of organisation-wide configuration, held in memory. The stream's name is the slice's `streams`. */
export class Followed<State> {
  private folded: StreamState;
  private readAt = -Infinity;
  /** Callers share a read that starts after they asked, and no two reads fold at once. */
  private readonly refreshes = new Batcher<undefined, undefined>(async (callers) => {
    await this.read();
    return callers;
  }, MAX_WAITING_FOR_REFRESH);

  constructor(
    private readonly slice: Slice<State>,
    private readonly ledger: Ledger,
    private readonly log: EventLog,
    private readonly clock: Clock,
  ) {
    this.folded = new StreamState(slice.streams, [slice]);
  }

  get isCurrent(): boolean {
    // A clock that has been set back says nothing about how long ago the last read was.
    return !this.damage && Math.abs(this.clock.now() - this.readAt) <= STALE_AFTER_MS;
  }

  /** Set while a commit of the stream is altered or missing. The process goes on, so that it can still stop things. */
  get damage(): Refusal | undefined {
    return this.folded.damage;
  }

  /** Differs after every change, so that what is derived from the state can be kept until then. */
  get version(): string {
    return this.folded.head.hash;
  }

  /** Refuses when this instance may have missed a change. */
  get current(): Immutable<State> {
    if (!this.isCurrent)
      throw this.damage ?? unavailable('configuration_stale', 'This instance cannot read the current configuration.');
    return this.lastKnown;
  }

  /** For what must work even with stale configuration, such as revoking. */
  get lastKnown(): Immutable<State> {
    return this.folded.state(this.slice);
  }

  /** The change is in force on this instance when this resolves, and on the others within a second. */
  async change<Input, Result = void>(
    decider: Decider<Input>,
    input: Input,
    origin: Origin,
    answer?: Answer<Result>,
  ): Promise<Result> {
    const result = await this.ledger.transact({ stream: this.slice.streams, decider, input, origin }, answer);
    await this.refresh();
    return result;
  }

  refresh(): Promise<void> {
    return this.refreshes.add(undefined);
  }

  private async read(): Promise<void> {
    const startedAt = this.clock.now();
    try {
      // A damaged stream is folded afresh each time, so that a repair takes effect.
      if (this.damage || !(await catchUp(this.log, this.folded, EVEN_IF_DAMAGED)))
        this.folded = await fold(this.log, [this.slice], this.slice.streams, undefined, EVEN_IF_DAMAGED);
    } catch (error) {
      this.folded = await this.ledger.fallback.after(error, this.slice.streams);
    }
    this.readAt = startedAt;
  }
}

/** Keeps every followed stream current. */
export class Configuration {
  private readonly logger = new Logger(Configuration.name);
  private readonly followed: Pick<Followed<unknown>, 'refresh' | 'isCurrent' | 'damage'>[] = [];

  constructor(
    private readonly ledger: Ledger,
    private readonly log: EventLog,
    private readonly clock: Clock,
  ) {}

  get isCurrent(): boolean {
    return this.followed.every(({ isCurrent }) => isCurrent);
  }

  get damage(): Refusal | undefined {
    return this.followed.find(({ damage }) => damage)?.damage;
  }

  follow<State>(slice: Slice<State>): Followed<State> {
    const followed = new Followed(slice, this.ledger, this.log, this.clock);
    this.followed.push(followed);
    return followed;
  }

  async refresh(): Promise<void> {
    await Promise.all(this.followed.map((followed) => followed.refresh()));
  }

  run(signal: AbortSignal): Promise<void> {
    const report = (error: unknown): void => this.logger.error('Could not follow the configuration', error);
    const follow = async (): Promise<void> => {
      await this.refresh();
      if (this.damage) throw this.damage;
    };
    return keepPolling(follow, FOLLOW_EVERY_MS, signal, report);
  }
}
