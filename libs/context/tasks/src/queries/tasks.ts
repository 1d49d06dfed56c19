import { Injectable } from '@nestjs/common';
import { ServiceState } from '#context/directory';
import type { Caller } from '#context/identity';
import { Ledger, type StreamView } from '#core/ledger';
import { notFound, orThrow } from '#core/refusal';
import { toIso } from '#core/time';
import { unendedTask } from '../domain/live-task.js';
import { findTask, type Scope, type Task, type TaskStatus, taskStatus } from '../domain/task.js';
import { type TaskOwner, TaskContext } from '../task-context.js';

export interface TaskView extends Scope, Pick<Task, 'agentId' | 'actor' | 'audience' | 'traceId'> {
  readonly id: string;
  readonly status: TaskStatus;
  readonly userId: string | null;
  readonly parentId?: string;
  readonly createdAt: string;
  readonly expiresAt: string;
}

@Injectable()
export class Tasks {
  constructor(
    private readonly context: TaskContext,
    private readonly serviceState: ServiceState,
    private readonly ledger: Ledger,
  ) {}

  async get(taskId: string, caller: Caller): Promise<TaskView> {
    const { principal } = caller;
    const { owner } = await this.context.named(taskId, caller);
    return this.ledger.read(owner.stream, (stream) => {
      if (principal.role === 'agent') orThrow(unendedTask(stream, this.context.ref(principal)));
      return this.view(stream, getTask(stream, taskId), owner);
    });
  }

  view(stream: StreamView, task: Task, { userId }: TaskOwner): TaskView {
    const { taskId, agentId, purpose, fields, mounts, payments, ancestors, actor, audience, traceId } = task;
    return {
      id: taskId,
      status: taskStatus(stream, task, this.serviceState.lastKnown),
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
}

export function getTask(stream: StreamView, taskId: string): Task {
  return orThrow(findTask(stream, taskId) ?? notFound('task'));
}
