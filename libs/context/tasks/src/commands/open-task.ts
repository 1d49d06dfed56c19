import { randomUUID } from 'node:crypto';
import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Deployment, ServiceState, Users } from '#context/directory';
import type { Caller } from '#context/identity';
import { Policies, type PolicyKind } from '#context/policy';
import { LedgerCommand } from '#core/features';
import type { Idempotent } from '#core/ledger';
import { Refusal } from '#core/refusal';
import { type Narrowing, openSubTask, openTask } from '../domain/lifecycle.js';
import { ORGANISATION_KEY, ownerActor, TASK_ID } from '../domain/task.js';
import { digestOf, scopedKey, TaskContext } from '../task-context.js';
import { newTurn, type PlainTurn } from '../turns.js';
import { type TaskWithToken, TokenIssuer } from './token-issuer.js';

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

export class OpenTask extends LedgerCommand<
  { request: TaskRequest; key?: string },
  Idempotent<TaskWithToken>,
  Caller
> {}

@CommandHandler(OpenTask)
export class OpenTaskHandler implements ICommandHandler<OpenTask> {
  constructor(
    private readonly context: TaskContext,
    private readonly issuer: TokenIssuer,
    private readonly serviceState: ServiceState,
    private readonly users: Users,
    private readonly deployment: Deployment,
    private readonly policies: Policies,
  ) {}

  async execute({ input: { request, key }, caller }: OpenTask): Promise<Idempotent<TaskWithToken>> {
    const { userId, agentId, purpose, fields, mounts = [], utterance, shown, traceId = caller.traceId } = request;
    const owner = await (userId === undefined ? this.context.owner(ORGANISATION_KEY) : this.users.byId(userId));
    const taskId = this.deployment.idFor(TASK_ID.prefix, owner.userKey, key ?? randomUUID());
    const { purposes } = this.policies.current(DATA_PURPOSES, { userKey: owner.userKey, agentId }).document;
    const readsData = Object.hasOwn(purposes, purpose);
    const input = {
      taskId,
      ...this.serviceState.admit(),
      fingerprint: digestOf(owner, JSON.stringify(request)),
      agent: this.context.agent(agentId),
      scope: { purpose, fields, mounts, payments: userId !== undefined && (request.payments ?? !readsData) },
      lifetimeSeconds: request.lifetimeSeconds ?? DEFAULT_TASK_SECONDS,
      traceId,
      actingFor: [...caller.actor, ownerActor(owner.userKey)],
      turn: utterance === undefined ? undefined : newTurn(this.deployment, owner, taskId, { utterance, shown }),
    };
    const origin = { actor: caller.actor, traceId };
    return this.issuer.issueAfter(owner, { decider: openTask, input, origin }, request.tokenSeconds);
  }
}

/** `notAfter` is the expiry of a token that is being exchanged. */
export class OpenSubTask extends LedgerCommand<
  { parentId: string; request: SubTaskRequest; key?: string; notAfter?: number },
  Idempotent<TaskWithToken>,
  Caller
> {}

@CommandHandler(OpenSubTask)
export class OpenSubTaskHandler implements ICommandHandler<OpenSubTask> {
  constructor(
    private readonly context: TaskContext,
    private readonly issuer: TokenIssuer,
    private readonly deployment: Deployment,
  ) {}

  async execute({
    input: { parentId, request, key, notAfter = Infinity },
    caller,
  }: OpenSubTask): Promise<Idempotent<TaskWithToken>> {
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
    const latest = Math.min(notAfter, tokenExpiresAt ?? Infinity);
    return this.issuer.issueAfter(owner, { decider: openSubTask, input, origin }, tokenSeconds, latest);
  }
}
