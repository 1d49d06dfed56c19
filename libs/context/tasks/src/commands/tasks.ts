import { randomUUID } from 'node:crypto';
import { CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { Deployment } from '#context/directory';
import type { Caller } from '#context/identity';
import { LedgerCommand } from '#core/features';
import { type Idempotent, Ledger } from '#core/ledger';
import { appendWords, endTask, renewToken } from '../domain/lifecycle.js';
import { rootIdOf } from '../domain/task.js';
import { getTask, Tasks, type TaskView } from '../queries/tasks.js';
import { TaskContext } from '../task-context.js';
import { TaskEndHooks } from '../task-end-hooks.js';
import { newTurn, type PlainTurn } from '../turns.js';
import { type TaskWithToken, TokenIssuer } from './token-issuer.js';

export class AppendUtterance extends LedgerCommand<
  { taskId: string; said: PlainTurn; key?: string },
  Idempotent<TaskView>,
  Caller
> {}

@CommandHandler(AppendUtterance)
export class AppendUtteranceHandler implements ICommandHandler<AppendUtterance> {
  constructor(
    private readonly context: TaskContext,
    private readonly tasks: Tasks,
    private readonly deployment: Deployment,
    private readonly ledger: Ledger,
  ) {}

  async execute({ input: { taskId, said, key }, caller }: AppendUtterance): Promise<Idempotent<TaskView>> {
    const { owner, task, origin } = await this.context.named(taskId, caller);
    const turn = newTurn(this.deployment, owner, `${rootIdOf(task)} ${key ?? randomUUID()}`, said);
    const input = { ...this.context.ref({ taskId }), turn, isKeyed: key !== undefined };
    return this.ledger.transact({ stream: owner.stream, decider: appendWords, input, origin }, (stream, events) => ({
      result: this.tasks.view(stream, getTask(stream, taskId), owner),
      replayed: events.length === 0,
    }));
  }
}

export class RenewTaskToken extends LedgerCommand<{ taskId: string; tokenSeconds?: number }, TaskWithToken, Caller> {}

@CommandHandler(RenewTaskToken)
export class RenewTaskTokenHandler implements ICommandHandler<RenewTaskToken> {
  constructor(
    private readonly context: TaskContext,
    private readonly issuer: TokenIssuer,
  ) {}

  async execute({ input: { taskId, tokenSeconds }, caller }: RenewTaskToken): Promise<TaskWithToken> {
    const { owner, task, origin } = await this.context.named(taskId, caller);
    const command = { decider: renewToken, input: this.context.claimOn(task), origin };
    return (await this.issuer.issueAfter(owner, command, tokenSeconds)).result;
  }
}

export class EndTask extends LedgerCommand<{ taskId: string }, TaskView, Caller> {}

@CommandHandler(EndTask)
export class EndTaskHandler implements ICommandHandler<EndTask> {
  constructor(
    private readonly context: TaskContext,
    private readonly tasks: Tasks,
    private readonly hooks: TaskEndHooks,
    private readonly ledger: Ledger,
  ) {}

  async execute({ input: { taskId }, caller }: EndTask): Promise<TaskView> {
    const { owner, origin } = await this.context.named(taskId, caller);
    const command = { stream: owner.stream, decider: endTask, input: { taskId }, origin };
    const ended = await this.ledger.transact(command, (stream) =>
      this.tasks.view(stream, getTask(stream, taskId), owner),
    );
    for (const hook of this.hooks) await hook(taskId);
    return ended;
  }
}
