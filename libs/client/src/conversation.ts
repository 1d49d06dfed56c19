import { ApiError, ConversationError, InvalidRequestError } from './errors.js';
import type { Schemas } from './generated/types.js';
import type { Client, Conversation, TaskTerms, TurnOptions } from './interfaces.js';
import { randomKey } from './request.js';
import { isTransient } from './retry.js';

const DEFAULT_TOKEN_SECONDS = 600;
const MAX_SHOWN_LENGTH = 8_000;
/** Recorded in place of a longer message. Any part of that message could offer what the whole does not. */
const TOO_LONG = "[The assistant's message was too long to record.]";
const MAX_REMEMBERED_TURNS = 1_000;
/** A task is not found when the log was restored to a time before it. */
const TASK_IS_OVER = ['task_ended', 'task_expired', 'task_not_found'];

interface Turn {
  readonly key: string;
  readonly body: Schemas['NewUtterance'];
  hasFailed?: boolean;
  /** Set when no task was live at the time of the turn. */
  opensTask?: boolean;
}

function hasCode(error: unknown, codes: readonly string[]): boolean {
  return error instanceof ApiError && codes.includes(error.code);
}

/** Resolves to undefined if the call's task is over. */
async function unlessOver<Result>(call: Promise<Result>): Promise<Result | undefined> {
  try {
    return await call;
  } catch (error) {
    if (hasCode(error, TASK_IS_OVER)) return undefined;
    throw error;
  }
}

export class TaskConversation implements Conversation {
  readonly agent: Client;
  readonly #orchestrator: Client;
  readonly #terms: TaskTerms & { tokenSeconds: number };
  /** Oldest first. A turn that failed stays here, so that no later one overtakes it. */
  #unrecorded: Turn[] = [];
  /** The recorded words by key, kept because the service recognises a repeated turn only within the task that holds it. */
  readonly #recorded = new Map<string, string>();
  #queue: Promise<unknown> = Promise.resolve();
  #taskId: string | undefined;
  #isOwnerChecked = false;
  #mustEnd = false;
  #held: { taskId: string; token: string; askedAt: number } | undefined;

  constructor(orchestrator: Client, terms: TaskTerms, taskId?: string | null) {
    if ('utterance' in terms || 'shown' in terms) throw new TypeError("Give the user's words to record().");
    this.#orchestrator = orchestrator;
    this.#terms = { ...terms, tokenSeconds: terms.tokenSeconds ?? DEFAULT_TOKEN_SECONDS };
    this.#taskId = taskId ?? undefined;
    this.agent = orchestrator.with({ token: { forCall: () => this.#tokensOfOneTask() } });
  }

  get taskId(): string | undefined {
    return this.#taskId;
  }

  record(utterance: string, { shown, messageId }: TurnOptions = {}): Promise<void> {
    const body = { utterance, shown: shown && shown.length > MAX_SHOWN_LENGTH ? TOO_LONG : shown || undefined };
    const last = this.#unrecorded.at(-1);
    const isRetry = last?.hasFailed && last.body.utterance === utterance && last.body.shown === body.shown;
    const turn: Turn = { key: messageId ?? (isRetry ? last.key : randomKey()), body };
    this.#unrecorded.push(turn);
    return this.#inOrder(() => this.#recordUpTo(turn));
  }

  token(): Promise<string> {
    return this.#tokensOfOneTask()();
  }

  end(): Promise<void> {
    return this.#inOrder(() => {
      this.#unrecorded = this.#unrecorded.filter(({ hasFailed }) => !hasFailed);
      return this.#endTask();
    });
  }

  #inOrder(step: () => Promise<void>): Promise<void> {
    const done = this.#queue.then(step);
    this.#queue = done.catch(() => undefined);
    return done;
  }

  async #recordUpTo(turn: Turn): Promise<void> {
    try {
      await this.#checkOwner();
      if (this.#mustEnd) await this.#endTask();
      for (let next; next !== turn && (next = this.#unrecorded[0]);) {
        const refusal = await this.#recordOrGiveUp(next);
        this.#unrecorded.shift();
        if (refusal && next === turn) throw refusal;
      }
    } catch (error) {
      turn.hasFailed = true;
      throw error;
    }
  }

  /** Resolves to the refusal of a turn that is not worth sending again. */
  async #recordOrGiveUp(turn: Turn): Promise<Error | undefined> {
    try {
      await this.#send(turn);
      return undefined;
    } catch (error) {
      const isUnrecordable = error instanceof InvalidRequestError || error instanceof TypeError;
      const wasDeniedATask = turn.opensTask && error instanceof ApiError && !isTransient(error);
      if (!isUnrecordable && !wasDeniedATask) throw error;
      // The turn may have taken an order back, so nothing that the task holds may be acted on.
      await this.#endTask();
      return error;
    }
  }

  async #send(turn: Turn): Promise<void> {
    const { key, body } = turn;
    if (this.#recorded.has(key) && this.#recorded.get(key) === body.utterance) return;
    if (await this.#append(turn)) return;
    // A turn that failed earlier was said in a task which is now over, and does not carry into the next.
    if (turn.hasFailed && !turn.opensTask && this.#taskId !== undefined) return;
    turn.opensTask = true;
    // The task opens without words, so that its first turn is recorded under its key like any other. A repeated turn
    // finds the task that it opened before, and opens no other if that one is over.
    const askedAt = Date.now();
    const task = await unlessOver(this.#orchestrator.openTask({ body: this.#terms, idempotencyKey: key }));
    if (!task) return;
    [this.#taskId, this.#held] = [task.id, { taskId: task.id, token: task.token, askedAt }];
    await this.#append(turn);
  }

  /** Resolves to false if there is no task that can take the turn. */
  async #append({ key, body }: Turn): Promise<boolean> {
    if (this.#taskId === undefined) return false;
    const request = { path: { id: this.#taskId }, body, idempotencyKey: key };
    try {
      await this.#orchestrator.appendUtterance(request);
    } catch (error) {
      // A full task is ended, or its tokens would go on acting on words that the user has since taken back.
      if (hasCode(error, ['too_many_turns'])) await this.#orchestrator.endTask({ path: request.path });
      else if (!hasCode(error, TASK_IS_OVER)) throw error;
      return false;
    }
    this.#recorded.set(key, body.utterance);
    const [oldest = key] = this.#recorded.keys();
    if (this.#recorded.size > MAX_REMEMBERED_TURNS) this.#recorded.delete(oldest);
    return true;
  }

  async #endTask(): Promise<void> {
    this.#mustEnd = true;
    await this.#checkOwner();
    if (this.#taskId !== undefined) await unlessOver(this.#orchestrator.endTask({ path: { id: this.#taskId } }));
    [this.#held, this.#mustEnd] = [undefined, false];
  }

  /** Checks a resumed task's user, since with the wrong task id one user's words would spend another's money. */
  async #checkOwner(): Promise<void> {
    const id = this.#taskId;
    if (id !== undefined && !this.#isOwnerChecked) {
      const task = await unlessOver(this.#orchestrator.getTask({ path: { id } }));
      if (task && task.userId !== (this.#terms.userId ?? null))
        throw new ConversationError(`The task ${id} belongs to another user.`);
    }
    this.#isOwnerChecked = true;
  }

  /** An idempotency key belongs to its task, so a call that was retried in the next task could pay again. */
  #tokensOfOneTask(): () => Promise<string> {
    let taskId: string | undefined;
    return async () => {
      taskId = await this.#taskToActIn(taskId);
      const token = await this.#tokenOf(taskId);
      // The user may have spoken during the renewal.
      await this.#taskToActIn(taskId);
      return token;
    };
  }

  async #taskToActIn(expected: string | undefined): Promise<string> {
    for (let awaited; awaited !== this.#queue;) await (awaited = this.#queue);
    if (this.#unrecorded.length > 0)
      throw new ConversationError("The user's last turn is not recorded. Record it again before the agent acts.");
    if (this.#taskId === undefined || this.#mustEnd)
      throw new ConversationError("There is no live task. The user's next turn opens one.");
    if (expected !== undefined && expected !== this.#taskId)
      throw new ConversationError('The task in which this call began is over.');
    return this.#taskId;
  }

  /** A token's age is counted from when it was asked for, so the service's clock need not agree with this one. */
  async #tokenOf(taskId: string): Promise<string> {
    const { tokenSeconds } = this.#terms;
    const held = this.#held?.taskId === taskId ? this.#held : undefined;
    const ageSeconds = (): number => (Date.now() - (held?.askedAt ?? 0)) / 1_000;
    if (held && ageSeconds() < tokenSeconds / 2) return held.token;
    await this.#checkOwner();
    try {
      const askedAt = Date.now();
      const request = { path: { id: taskId }, body: { tokenSeconds }, maxRetries: 0 };
      const { token } = await this.#orchestrator.renewTaskToken(request);
      this.#held = { taskId, token, askedAt };
      return token;
    } catch (error) {
      if (hasCode(error, TASK_IS_OVER))
        throw new ConversationError("The task is over. The user's next turn opens another.", { cause: error });
      if (held && ageSeconds() < tokenSeconds) return held.token;
      throw error;
    }
  }
}
