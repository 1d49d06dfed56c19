import { randomBytes } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Database } from '#core/database';
import { type AppendResult, type Commit, type EventLog, isArchiveFault } from '#core/event-log';
import { Refusal, unavailable } from '#core/refusal';
import { HOUR_MS, pause } from '#core/time';
import type { CheckedClock } from './checked-clock.js';
import { isDatedAhead } from './domain/clock-corrections.js';
import type { DomainEvent } from './domain/slice.js';
import { type Answer, type DecisionRequest, DecisionBatch, type QueuedRequest } from './decision-batch.js';
import { FallbackStates } from './fallback-states.js';
import type { KeyIndex } from './key-index.js';
import { StreamLoader } from './stream-loader.js';
import { StreamQueues } from './stream-queues.js';
import type { StreamState } from './stream-state.js';

/** A user's folded state is about five kilobytes. */
const MAX_CACHED_STREAMS = 20_000;
/** Only the streams served last keep their recent events, because events that die young cost the garbage collector little. */
const MAX_WARM_STREAMS = 128;
/** The most keys that those streams keep together. A key's events are one to two kilobytes. */
const MAX_WARM_KEYS = 50_000;
const MAX_BATCH_COMMANDS = 256;
const MAX_CONFLICTS = 40;
const MAX_CONFLICT_PAUSE_MS = 60;
const MAX_NOTED_DAMAGED = 1_000;
const RESEND_PAUSES_MS = [20, 200, 1_000];

interface Waiting extends QueuedRequest {
  readonly resolve: (result: unknown) => void;
  readonly reject: (error: unknown) => void;
}

/** The one loop through which anything is written: load, decide, append at the expected revision, or start over. */
export class Ledger {
  readonly fallback: FallbackStates;
  private readonly writer = randomBytes(6).toString('base64url');
  private readonly queues = new StreamQueues<Waiting>((stream, waiting) => this.serve(stream, waiting));
  private readonly cache = new LRUCache<string, StreamState>({ max: MAX_CACHED_STREAMS });
  private readonly warm = new LRUCache<string, StreamState>({
    max: MAX_WARM_STREAMS,
    maxSize: MAX_WARM_KEYS,
    sizeCalculation: ({ history }) => 1 + history.size,
    dispose: ({ history }, _, reason) => {
      if (reason === 'evict') history.forgetAll();
    },
  });
  private readonly damaged = new LRUCache<string, true>({ max: MAX_NOTED_DAMAGED, ttl: HOUR_MS });
  private readonly loader: StreamLoader;

  constructor(
    private readonly log: EventLog,
    private readonly index: KeyIndex,
    private readonly readModels: Database,
    private readonly clock: CheckedClock,
    /** The declared deciders, by name. No other may run, since replay could not find it. */
    private readonly deciders?: ReadonlyMap<string, unknown>,
  ) {
    this.loader = new StreamLoader(log, index, readModels, clock);
    this.fallback = new FallbackStates(log, index, readModels, this.loader);
  }

  /** Resolves once the decision is synced, or is known to have been made at the stream's head. */
  transact<Input, Result = void>(command: DecisionRequest<Input>, answer?: Answer<Result>): Promise<Result> {
    if (this.deciders?.has(command.decider.name) === false)
      return Promise.reject(new Error(`No feature module declares the decider ${command.decider.name}`));
    return this.enqueue(command.stream, command, answer ?? (() => undefined as Result), command.decider.urgent);
  }

  /** Answers from the stream's head, never from a read model that may lag. */
  read<Result>(stream: string, answer: Answer<Result>, { urgent = false }: { urgent?: boolean } = {}): Promise<Result> {
    return this.enqueue(stream, undefined, answer, urgent);
  }

  get indexFaults(): number {
    return this.loader.indexFaults;
  }

  /** The streams that the key index could not fold, and those that this process has found damaged in the last hour. */
  async damagedStreams(): Promise<string[]> {
    return [...new Set([...(await this.index.unfoldableStreams(this.readModels)), ...this.damaged.keys()])];
  }

  /** Told of the events that this process has appended, once they are synced. */
  protected onRecorded?(events: readonly DomainEvent[]): void;

  private enqueue<Result>(
    stream: string,
    command: QueuedRequest['command'],
    answer: Answer<Result>,
    urgent = false,
  ): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.queues.add(stream, { command, answer, urgent, resolve: resolve as Waiting['resolve'], reject });
    });
  }

  private async serve(stream: string, waiting: Waiting[], archiveFault?: Refusal): Promise<void> {
    const batch = waiting.splice(0, MAX_BATCH_COMMANDS);
    try {
      const { events, results } = await this.decideAndAppend(stream, batch, archiveFault);
      if (results.length < batch.length) waiting.unshift(...batch.slice(results.length));
      this.onRecorded?.(events);
      results.forEach((result, index) => batch[index]?.[result instanceof Error ? 'reject' : 'resolve'](result));
    } catch (error) {
      // Deciding changes the state in place, and the log has not agreed with it.
      this.cache.delete(stream);
      const failure =
        error instanceof Refusal
          ? error
          : unavailable(
              'log_unavailable',
              'The ledger could not be reached, so the outcome is unknown. Send the same request again.',
              error,
            );
      const mayFallBack = !archiveFault && isArchiveFault(failure);
      for (const request of batch) {
        // Each request is retried alone, so that one which needs an archived event cannot fail a freeze.
        if (mayFallBack && (request.urgent || !request.command)) await this.serve(stream, [request], failure);
        else request.reject(failure);
      }
    }
  }

  private async decideAndAppend(
    stream: string,
    batch: readonly QueuedRequest[],
    archiveFault?: Refusal,
  ): Promise<DecisionBatch> {
    const cached = this.cache.get(stream);
    let state = cached;
    this.warm.delete(stream);
    let justRead = !state || state.contested || batch.every(({ command }) => !command);
    let isDamageInDoubt = true;
    for (let conflicts = 0; conflicts <= MAX_CONFLICTS;) {
      if (!state) state = await (archiveFault ? this.fallback.after(archiveFault, stream) : this.loader.load(stream));
      else if (justRead) state = await this.loader.refresh(state);
      state.contested ||= conflicts > 0;

      const decisions = new DecisionBatch(state, batch, this.writer);
      const missing = decisions.missingKeys();
      if (missing.length > 0) await this.loader.fetch(state, missing);
      // Taking a stream's time back ends its sessions, so it never rests on an old comparison of the clocks.
      if (this.clock.isInDoubt || isDatedAhead(state.recordedAt, this.clock.now())) await this.clock.recheck();
      this.setTime(decisions, state);
      for (let key = decisions.proceed(); key !== undefined; key = decisions.proceed())
        await this.loader.fetch(state, [key]);
      if (decisions.commits.length === 0 && !justRead) {
        // With no append to check the revision, a replay or a refusal could rest on a stale state.
        justRead = true;
        continue;
      }
      if (decisions.commits.length === 0 && state.damage && isDamageInDoubt) {
        // A failover between two reads looks like a missing commit, so damage is reported only if it is found twice.
        [state, isDamageInDoubt] = [undefined, false];
        continue;
      }
      if (decisions.commits.length === 0 || (await this.append(decisions.commits)) !== 'conflict') {
        state.history.trim();
        if (state.damage) this.damaged.set(stream, true);
        // A damaged stream is read afresh each time, so that a repair takes effect at once. No payment may be
        // decided on a fallback state.
        if (state.nextRevision === 0 || state.damage || archiveFault) this.cache.delete(stream);
        else if (state !== cached) this.cache.set(stream, state);
        this.warm.set(stream, state);
        return decisions;
      }
      state = undefined;
      justRead = true;
      if (conflicts++ > 0) await pause(Math.random() * Math.min(2 ** conflicts, MAX_CONFLICT_PAUSE_MS));
    }
    throw unavailable(
      'stream_contended',
      'Too many instances are writing for this user at once. Nothing was recorded.',
    );
  }

  /** Sets the time of the decisions. Small differences between clocks are waited out, and large ones corrected. */
  private setTime(decisions: DecisionBatch, state: StreamState): void {
    const now = this.clock.now();
    decisions.clockFault = this.clock.refusal;
    if (isDatedAhead(state.recordedAt, now) && !decisions.clockFault && !state.damage) decisions.correctClock(now);
    else state.now = Math.max(state.recordedAt, now);
  }

  /** After an unknown outcome, only the very same append is safe to send: deciding again could do the thing twice. */
  protected append(commits: readonly Commit[], resends = 0): Promise<AppendResult> {
    const appending = this.log.append(commits);
    const pauseMs = RESEND_PAUSES_MS[resends];
    if (pauseMs === undefined) return appending;
    return appending.catch(() => pause(pauseMs).then(() => this.append(commits, resends + 1)));
  }
}
