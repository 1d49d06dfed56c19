import { randomBytes } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Database } from '#database';
import { type AppendResult, type Commit, type EventLog, MAX_APPEND_BYTES, nextCommit } from '#event-log';
import { Refusal, unavailable } from '#refusal';
import { type Clock, pause } from '#time';
import type { Decider, Origin, StreamView } from './domain/decider.js';
import type { DomainEvent } from './domain/slice.js';
import type { KeyIndex } from './key-index.js';
import type { Place } from './recent-history.js';
import { withInput } from './recorded-commit.js';
import { StreamLoader } from './stream-loader.js';
import { StreamQueues } from './stream-queues.js';
import { NotFetched, type StreamState } from './stream-state.js';

/** A user's folded state is about ten kilobytes. */
const MAX_CACHED_STREAMS = 20_000;
/** Only the streams served last keep their recent events. Dropped this soon, they cost the garbage collector little. */
const MAX_WARM_STREAMS = 128;
/** Of all those streams together. A key's events are one to two kilobytes. */
const MAX_WARM_KEYS = 50_000;
const MAX_BATCH_COMMANDS = 256;
/** A batch ends once it is this long. A character is at most three bytes, which leaves room for its last commit. */
const MAX_BATCH_CHARACTERS = MAX_APPEND_BYTES / 6;
const MAX_CONFLICTS = 40;
const MAX_CONFLICT_PAUSE_MS = 60;
const RESEND_PAUSES_MS = [20, 200, 1_000];

export interface Command<Input> {
  readonly stream: string;
  readonly decider: Decider<Input>;
  readonly input: Input;
  readonly origin: Origin;
}

/** Picks the caller's answer out of the stream as the command left it. Pure, and it may be run more than once. */
export type Answer<Result> = (stream: StreamView, events: readonly DomainEvent[]) => Result;

interface Turn {
  readonly command: Command<unknown> | undefined;
  readonly answer: Answer<unknown>;
  readonly urgent: boolean;
  readonly resolve: (result: unknown) => void;
  readonly reject: (error: unknown) => void;
}

/** A batch that has been decided but not yet appended. Its replies stay unsent until it is. */
interface Draft {
  readonly commits: Commit[];
  readonly places: Place[];
  readonly replies: (() => void)[];
  characters: number;
}

/** The one loop through which anything is written: load, decide, append at the expected revision, or start over. */
export class Ledger {
  private readonly writer = randomBytes(6).toString('base64url');
  private readonly queues = new StreamQueues<Turn>((stream, waiting) => this.serve(stream, waiting));
  private readonly cache = new LRUCache<string, StreamState>({ max: MAX_CACHED_STREAMS });
  private readonly warm = new LRUCache<string, StreamState>({
    max: MAX_WARM_STREAMS,
    maxSize: MAX_WARM_KEYS,
    sizeCalculation: ({ history }) => 1 + history.size,
    dispose: ({ history }, _, reason) => {
      if (reason === 'evict') history.forgetAll();
    },
  });
  private readonly loader: StreamLoader;

  constructor(
    private readonly log: EventLog,
    index: KeyIndex,
    readModels: Database,
    private readonly clock: Clock,
  ) {
    this.loader = new StreamLoader(log, index, readModels, clock);
  }

  /** Resolves once the decision is synced, or is known to have been made at the stream's head. */
  transact<Input, Result = void>(command: Command<Input>, answer?: Answer<Result>): Promise<Result> {
    return this.enqueue(command.stream, command, answer ?? (() => undefined as Result), command.decider.urgent);
  }

  /** Answers from the stream's head, never from a read model that may lag. */
  read<Result>(stream: string, answer: Answer<Result>, { urgent = false }: { urgent?: boolean } = {}): Promise<Result> {
    return this.enqueue(stream, undefined, answer, urgent);
  }

  private enqueue<Result>(
    stream: string,
    command: Turn['command'],
    answer: Answer<Result>,
    urgent = false,
  ): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.queues.add(stream, { command, answer, urgent, resolve: resolve as Turn['resolve'], reject });
    });
  }

  private async serve(stream: string, waiting: Turn[]): Promise<void> {
    const batch = waiting.splice(0, MAX_BATCH_COMMANDS);
    try {
      const { replies } = await this.land(stream, batch);
      if (replies.length < batch.length) waiting.unshift(...batch.slice(replies.length));
      for (const reply of replies) reply();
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
      for (const { reject } of batch) reject(failure);
    }
  }

  private async land(stream: string, batch: readonly Turn[]): Promise<Draft> {
    const cached = this.cache.get(stream);
    let state = cached;
    this.warm.delete(stream);
    let justRead = !state || state.contested || batch.every(({ command }) => !command);
    for (let conflicts = 0; conflicts <= MAX_CONFLICTS;) {
      if (!state) state = await this.loader.load(stream);
      else if (justRead) state = await this.loader.refresh(state);
      state.contested ||= conflicts > 0;

      const draft = await this.decideAll(state, batch);
      if (draft.commits.length === 0 && !justRead) {
        // With no append to check the revision, a replay or a refusal could rest on a stale state.
        justRead = true;
        continue;
      }
      const positions = draft.commits.length === 0 ? [] : await this.append(draft.commits);
      if (positions !== 'conflict') {
        draft.places.forEach((place, index) => (place.position = positions[index] ?? Infinity));
        state.history.forgetUpTo(this.loader.indexedPosition);
        if (state.nextRevision === 0) this.cache.delete(stream);
        else if (state !== cached) this.cache.set(stream, state);
        this.warm.set(stream, state);
        return draft;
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

  private async decideAll(state: StreamState, batch: readonly Turn[]): Promise<Draft> {
    const likely = batch.flatMap(({ command }) => command?.decider.prefetch?.(command.input) ?? []);
    const missing = likely.filter((key) => !state.history.recall(key));
    if (missing.length > 0) await this.loader.fetch(state, missing);

    state.now = Math.max(state.now, this.clock.now());
    const draft: Draft = { commits: [], places: [], replies: [], characters: 0 };
    for (const { command, answer, resolve, reject } of batch) {
      if (draft.characters > MAX_BATCH_CHARACTERS) break;
      const decide = (): readonly DomainEvent[] | Refusal => command?.decider.decide(state, command.input) ?? [];
      let decided = attempt(decide);
      while (decided instanceof NotFetched)
        decided = await this.loader.fetch(state, [decided.key]).then(() => attempt(decide));
      if (decided instanceof Error) {
        draft.replies.push(reject.bind(undefined, decided));
        continue;
      }
      const events = decided;
      if (command && events.length > 0) this.record(state, command, events, draft);
      const respond = (): unknown => answer(state, events);
      let result = attempt(respond);
      while (result instanceof NotFetched)
        result = await this.loader.fetch(state, [result.key]).then(() => attempt(respond));
      draft.replies.push((result instanceof Error ? reject : resolve).bind(undefined, result));
    }
    return draft;
  }

  private record(
    state: StreamState,
    { decider, input, origin }: Command<unknown>,
    events: readonly DomainEvent[],
    draft: Draft,
  ): void {
    const { actor, traceId } = origin;
    const context = { at: state.now, command: decider.name, actor, traceId, writer: this.writer };
    const commit = nextCommit(state.stream, state.head, withInput(context, input), events);
    const place = { position: Infinity };
    state.apply(commit, context, events, place);
    draft.commits.push(commit);
    draft.places.push(place);
    draft.characters += commit.body.length;
  }

  /** After an unknown outcome, only the very same append is safe to send: deciding again could do the thing twice. */
  private async append(commits: readonly Commit[]): Promise<AppendResult> {
    for (const pauseMs of RESEND_PAUSES_MS) {
      try {
        return await this.log.append(commits);
      } catch {
        await pause(pauseMs);
      }
    }
    return this.log.append(commits);
  }
}

function attempt<Result>(work: () => Result): Result | Error {
  try {
    return work();
  } catch (error) {
    return error as Error;
  }
}
