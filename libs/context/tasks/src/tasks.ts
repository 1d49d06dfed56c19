import { Injectable } from '@nestjs/common';
import { randomUUID } from 'node:crypto';
import { Deployment, Operations, Users } from '#context/directory';
import type { Caller } from '#context/identity';
import { type Command, type Idempotent, Ledger, type StreamView } from '#core/ledger';
import { Policies, type PolicyKind } from '#context/policy';
import { notFound, orThrow, Refusal } from '#core/refusal';
import { toIso } from '#core/time';
import { appendWords, endTask, type Narrowing, openSubTask, openTask, renewToken } from './domain/lifecycle.js';
import { unendedTask } from './domain/live-task.js';
import {
  findTask,
  ORGANISATION_KEY,
  ownerActor,
  rootIdOf,
  type Scope,
  type Task,
  TASK_ID,
  type TaskStatus,
  taskStatus,
  type Turn,
} from './domain/task.js';
import { digestOf, type Owner, scopedKey, TaskContext } from './task-context.js';
import { TaskTokens } from './task-tokens.js';
import { type PlainTurn, sealTurn } from './turns.js';

export const DEFAULT_TASK_SECONDS = 3_600;
export const MAX_TASK_SECONDS = 86_400;

/** The part of the access policy that tasks need: the purposes under which data can be read. */
const DATA_PURPOSES: PolicyKind<{ purposes: object }> = { name: 'access', defaults: { purposes: {} } };

export interface TaskRequest extends Narrowing, Partial<PlainTurn> {
  /** Absent for a task of the organisation. */
  readonly userId?: string;
  readonly agentId: string;
  readonly purpose: string;
  readonly traceId?: string;
  readonly tokenSeconds?: number;
}

export interface SubTaskRequest extends Narrowing {
  readonly agentId?: string;
  readonly audience?: string;
  readonly tokenSeconds?: number;
}

export interface TaskView extends Scope, Pick<Task, 'agentId' | 'actor' | 'audience' | 'traceId'> {
  readonly id: string;
  readonly status: TaskStatus;
  readonly userId: string | null;
  readonly parentId?: string;
  readonly createdAt: string;
  readonly expiresAt: string;
}

export interface TaskWithToken extends TaskView {
  readonly token: string;
  readonly tokenExpiresAt: string;
}

@Injectable()
export class Tasks {
  private readonly endHooks: ((taskId: string) => Promise<void>)[] = [];

  constructor(
    private readonly context: TaskContext,
    private readonly tokens: TaskTokens,
    private readonly operations: Operations,
    private readonly users: Users,
    private readonly deployment: Deployment,
    private readonly policies: Policies,
    private readonly ledger: Ledger,
  ) {}

  async open(request: TaskRequest, key: string | undefined, caller: Caller): Promise<Idempotent<TaskWithToken>> {
    const { userId, agentId, purpose, fields, mounts = [], utterance, shown, traceId = caller.traceId } = request;
    const owner = await (userId === undefined ? this.context.owner(ORGANISATION_KEY) : this.users.byId(userId));
    const taskId = this.deployment.idFor(TASK_ID.prefix, owner.userKey, key ?? randomUUID());
    const { purposes } = this.policies.current(DATA_PURPOSES, { userKey: owner.userKey, agentId }).document;
    const readsData = Object.hasOwn(purposes, purpose);
    const input = {
      taskId,
      ...this.operations.admit(),
      fingerprint: digestOf(owner, JSON.stringify(request)),
      agent: this.context.agent(agentId),
      scope: { purpose, fields, mounts, payments: userId !== undefined && (request.payments ?? !readsData) },
      lifetimeSeconds: request.lifetimeSeconds ?? DEFAULT_TASK_SECONDS,
      traceId,
      actingFor: [...caller.actor, ownerActor(owner.userKey)],
      turn: utterance === undefined ? undefined : this.turn(owner, taskId, { utterance, shown }),
    };
    const origin = { actor: caller.actor, traceId };
    return this.withToken(owner, { decider: openTask, input, origin }, request.tokenSeconds);
  }

  /** `notAfter` is the expiry of a token that is being exchanged. */
  async openSubTask(
    parentId: string,
    request: SubTaskRequest,
    key: string | undefined,
    caller: Caller,
    notAfter: number = Infinity,
  ): Promise<Idempotent<TaskWithToken>> {
    const { principal } = caller;
    const { owner, task, origin } = await this.context.named(parentId, caller);
    const { agentId = task.agentId, audience, tokenSeconds, ...wanted } = request;
    // The caller gets the new token, so an agent that could name another could act as it.
    if (principal.role === 'agent' && agentId !== principal.id)
      throw new Refusal('forbidden', 'task_widened', 'Only the orchestrator may hand a task to another agent.');
    const tokenExpiresAt = principal.role === 'agent' ? principal.expiresAt : undefined;
    // No idempotency key holds a newline, so no other caller's request can claim this id.
    const name = `\n${parentId} ${scopedKey(caller, key ?? randomUUID())}`;
    const input = {
      taskId: this.deployment.idFor(TASK_ID.prefix, owner.userKey, name),
      fingerprint: digestOf(owner, JSON.stringify(request)),
      agent: this.context.agent(agentId),
      parent: { ...this.context.claimOn(task), tokenExpiresAt },
      wanted,
      audience,
    };
    // Only the orchestrator renews, so no token that an agent asks for outlives the one that it asked with.
    return this.withToken(
      owner,
      { decider: openSubTask, input, origin },
      tokenSeconds,
      Math.min(notAfter, tokenExpiresAt ?? Infinity),
    );
  }

  async get(taskId: string, caller: Caller): Promise<TaskView> {
    const { principal } = caller;
    const { owner } = await this.context.named(taskId, caller);
    return this.ledger.read(owner.stream, (stream) => {
      if (principal.role === 'agent') orThrow(unendedTask(stream, this.context.ref(principal)));
      return this.view(stream, taskId, owner);
    });
  }

  async appendWords(
    taskId: string,
    said: PlainTurn,
    key: string | undefined,
    caller: Caller,
  ): Promise<Idempotent<TaskView>> {
    const { owner, task, origin } = await this.context.named(taskId, caller);
    const turn = this.turn(owner, `${rootIdOf(task)} ${key ?? randomUUID()}`, said);
    const input = { ...this.context.ref({ taskId }), turn, isKeyed: key !== undefined };
    return this.ledger.transact({ stream: owner.stream, decider: appendWords, input, origin }, (stream, events) => ({
      result: this.view(stream, taskId, owner),
      replayed: events.length === 0,
    }));
  }

  async renew(taskId: string, tokenSeconds: number | undefined, caller: Caller): Promise<TaskWithToken> {
    const { owner, task, origin } = await this.context.named(taskId, caller);
    const command = { decider: renewToken, input: this.context.claimOn(task), origin };
    return (await this.withToken(owner, command, tokenSeconds)).result;
  }

  async end(taskId: string, caller: Caller): Promise<TaskView> {
    const { owner, origin } = await this.context.named(taskId, caller);
    const command = { stream: owner.stream, decider: endTask, input: { taskId }, origin };
    const ended = await this.ledger.transact(command, (stream) => this.view(stream, taskId, owner));
    for (const hook of this.endHooks) await hook(taskId);
    return ended;
  }

  /** For dropping what is kept outside the log. It is not called on expiry or after a crash, so sweep as well. */
  whenEnded(hook: (taskId: string) => Promise<void>): void {
    this.endHooks.push(hook);
  }

  private view(stream: StreamView, taskId: string, owner: Owner): TaskView {
    const task = getTask(stream, taskId);
    return viewOf(task, taskStatus(stream, task, this.operations.lastKnown), owner);
  }

  private turn(owner: Owner, name: string, said: PlainTurn): Turn {
    const { utterance, shown } = said;
    const utteranceId = this.deployment.idFor('utt', owner.userKey, name);
    // A yes to another question is another turn, not a retry.
    const digest = digestOf(owner, shown === undefined ? utterance : JSON.stringify([shown, utterance]));
    return { ...sealTurn(owner.key, utteranceId, said), digest };
  }

  private async withToken<Input extends { readonly taskId: string }>(
    owner: Owner,
    command: Omit<Command<Input>, 'stream'>,
    tokenSeconds: number | undefined,
    notAfter: number = Infinity,
  ): Promise<Idempotent<TaskWithToken>> {
    const { task, view, replayed } = await this.ledger.transact(
      { ...command, stream: owner.stream },
      (stream, events) => {
        const found = getTask(stream, command.input.taskId);
        return { task: found, view: this.view(stream, found.taskId, owner), replayed: events.length === 0 };
      },
    );
    const { token, expiresAt } = await this.tokens.issue(
      { ...task, expiresAt: Math.min(task.expiresAt, notAfter) },
      tokenSeconds,
    );
    return { result: { ...view, token, tokenExpiresAt: toIso(expiresAt) }, replayed };
  }
}

function getTask(stream: StreamView, taskId: string): Task {
  return orThrow(findTask(stream, taskId) ?? notFound('task'));
}

function viewOf(task: Task, status: TaskStatus, { userId }: Owner): TaskView {
  const { taskId, agentId, purpose, fields, mounts, payments, ancestors, actor, audience, traceId } = task;
  return {
    id: taskId,
    status,
    userId: userId ?? null,
    agentId,
    purpose,
    fields,
    mounts,
    payments,
    parentId: ancestors[0],
    actor,
    audience,
    traceId,
    createdAt: toIso(task.openedAt),
    expiresAt: toIso(task.expiresAt),
  };
}
