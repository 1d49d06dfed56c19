import { randomUUID } from 'node:crypto';
import { Logger } from '@nestjs/common';
import { openSqlite, Outage } from '#core/database';
import { type AppendResult, type Commit, copyLog, EventLog, SqliteLog, type StoredCommit } from '#core/event-log';
import { type Projection, ProjectionRunner, ReadModels } from '#core/projections';
import { Refusal } from '#core/refusal';
import { Clock } from '#core/time';
import {
  CheckedClock,
  type Decider,
  type ForeignEvent,
  KeyIndex,
  Ledger,
  type Slice,
  systemOrigin,
} from '../src/index.js';

// A toy domain over real SQLite: a till that takes each key once, up to a limit.

Logger.overrideLogger(false);

export const TILL = 'till-1';
export const origin = systemOrigin('test');

export interface Taken {
  readonly type: 'Taken';
  readonly key: string;
  readonly amount: number;
}

export const tillSlice: Slice<{ total: number }, Taken | ForeignEvent> = {
  name: 'till',
  version: 1,
  streams: 'till-',
  initial: () => ({ total: 0 }),
  evolve: (state, event) => void (state.total += event.type === 'Taken' ? event.amount : 0),
  keysOf: (event) => (event.type === 'Taken' ? [event.key] : undefined),
};

const takeFrom = (slice: typeof tillSlice): Decider<{ key: string; amount: number; limit?: number }, Taken> => ({
  name: 'Take',
  decide(stream, { key, amount, limit = Infinity }) {
    if (stream.recall(key).length > 0) return [];
    if (stream.state(slice).total + amount > limit) return new Refusal('conflict', 'over_limit', 'Over the limit.');
    return [{ type: 'Taken', key, amount }];
  },
});
export const take = takeFrom(tillSlice);

/** Passes everything on to SQLite, counts it, and can be made to misbehave. */
export class WatchedLog extends EventLog {
  inner = new SqliteLog(':memory:');
  readonly appends: (readonly Commit[])[] = [];
  /** One for each of the next appends. */
  readonly fates: ('lost' | 'answer lost')[] = [];
  commitsRead = 0;
  down = false;
  /** Appends wait for it. */
  gate: Promise<unknown> | undefined;
  alter = (commit: StoredCommit): StoredCommit => commit;

  async append(commits: readonly Commit[]): Promise<AppendResult> {
    this.appends.push(commits);
    await this.gate;
    const fate = this.fates.shift();
    const result = fate === 'lost' ? undefined : await this.inner.append(commits);
    if (fate || !result) throw new Outage('The log timed out');
    return result;
  }

  async read(stream: string, fromRevision: number, limit: number): Promise<StoredCommit[]> {
    if (this.down) throw new Outage('The log is down');
    const commits = await this.inner.read(stream, fromRevision, limit);
    this.commitsRead += commits.length;
    return commits.map(this.alter);
  }

  readAll(position: number, limit: number): Promise<StoredCommit[]> {
    return this.inner.readAll(position, limit);
  }

  lastPosition(): Promise<number> {
    return this.inner.lastPosition();
  }

  close(): Promise<void> {
    return this.inner.close();
  }

  /** Returns the way to put the log back as it is now. */
  async backUp(): Promise<() => Promise<void>> {
    const copy = new SqliteLog(':memory:');
    await copyLog(this.inner, copy);
    return async () => {
      await this.inner.close();
      this.inner = copy;
    };
  }
}

export class Tills {
  readonly log = new WatchedLog();
  readonly db = openSqlite(':memory:', 'rebuildable');
  time = 1_000_000;
  readonly clock = Object.assign(new Clock(), { now: () => this.time });

  /** A process that has just started, with nothing cached. */
  async start({
    slice = tillSlice,
    more = [],
    projections = [],
    clock = this.clock,
  }: { slice?: typeof tillSlice; more?: Slice[]; projections?: Projection[]; clock?: Clock } = {}) {
    const index = new KeyIndex([slice, ...more], this.log);
    const models = new ReadModels(this.db, [index, ...projections], this.log);
    await models.migrate();
    const ledger = new Ledger(this.log, index, this.db, new CheckedClock(clock));
    const runner = new ProjectionRunner(models, this.log, clock);
    const send = (
      key: string,
      amount = 1,
      { limit, stream = TILL, urgent }: { limit?: number; stream?: string; urgent?: boolean } = {},
    ) =>
      ledger.transact(
        { stream, decider: { ...takeFrom(slice), urgent }, input: { key, amount, limit }, origin },
        (_, events) => (events.length > 0 ? 'taken' : 'replayed'),
      );
    return {
      ledger,
      index,
      models,
      runner,
      send,
      sendMany: (prefix: string, count: number) =>
        Promise.all(Array.from({ length: count }, (_, n) => send(`${prefix}${n}`))),
      /** Serves so many other streams that the till's recent events are dropped. */
      cool: () =>
        Promise.all(Array.from({ length: 200 }, (_, n) => send(randomUUID(), 1, { stream: `till-other-${n}` }))),
      total: () => ledger.read(TILL, (stream) => stream.state(slice).total),
      project: async () => {
        // Past any other runner's lease.
        this.time += 10_000;
        await runner.step();
        while ((await runner.step()) > 0);
      },
    };
  }

  /** The keys in the log, in order. */
  async stored(): Promise<string[]> {
    const commits = await this.log.inner.read(TILL, 0, Number.MAX_SAFE_INTEGER);
    return commits.flatMap(({ body }) =>
      body
        .split('\n')
        .slice(1)
        .map((line) => (JSON.parse(line) as Taken).key),
    );
  }

  async close(): Promise<void> {
    await Promise.all([this.log.close(), this.db.close()]);
  }
}

/** The result, or the code of the refusal. */
export function outcome(work: Promise<unknown>): Promise<unknown> {
  return work.catch((error: unknown) => (error instanceof Refusal ? error.code : error));
}
