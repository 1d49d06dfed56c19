import { Injectable } from '@nestjs/common';
import { type DecisionRequest, type Idempotent, Ledger } from '#core/ledger';
import { toIso } from '#core/time';
import { getTask, Tasks, type TaskView } from '../queries/tasks.js';
import type { TaskOwner } from '../task-context.js';
import { TaskTokens } from '../task-tokens.js';

export interface TaskWithToken extends TaskView {
  readonly token: string;
  readonly tokenExpiresAt: string;
}

/** Runs a decider that opens or renews a task, and then issues the task's token. */
@Injectable()
export class TokenIssuer {
  constructor(
    private readonly tasks: Tasks,
    private readonly tokens: TaskTokens,
    private readonly ledger: Ledger,
  ) {}

  async issueAfter<Input extends { readonly taskId: string }>(
    owner: TaskOwner,
    command: Omit<DecisionRequest<Input>, 'stream'>,
    tokenSeconds: number | undefined,
    notAfter: number = Infinity,
  ): Promise<Idempotent<TaskWithToken>> {
    const { task, view, replayed } = await this.ledger.transact(
      { ...command, stream: owner.stream },
      (stream, events) => {
        const found = getTask(stream, command.input.taskId);
        return { task: found, view: this.tasks.view(stream, found, owner), replayed: events.length === 0 };
      },
    );
    const { token, expiresAt } = await this.tokens.issue(
      { ...task, expiresAt: Math.min(task.expiresAt, notAfter) },
      tokenSeconds,
    );
    return { result: { ...view, token, tokenExpiresAt: toIso(expiresAt) }, replayed };
  }
}
