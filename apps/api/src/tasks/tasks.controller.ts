import { Body, Controller, Get, Post, Res } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import type { AgentCaller, Caller } from '#context/identity';
import {
  AppendUtterance,
  EndTask,
  OpenSubTask,
  OpenTask,
  RenewTaskToken,
  Tasks,
  type TaskView,
  type TaskWithToken,
} from '#context/tasks';
import { invalid } from '#core/validation';
import { By } from '../http/access.js';
import { IdempotencyKey, idempotently } from '../http/idempotency.js';
import { Operation } from '../http/operation.js';
import { Path } from '../http/validation.js';
import { NewSubTask, NewTask, NewUtterance, Task, TaskAndToken, TokenLifetime } from './task.dto.js';

@ApiTags('Tasks')
@Controller('v1')
export class TasksController {
  constructor(
    private readonly commands: CommandBus,
    private readonly tasks: Tasks,
  ) {}

  @Post('tasks')
  @Operation({
    summary: 'Open a task, and get the token for its agent',
    roles: ['orchestrator'],
    idempotencyKey: 'optional',
    returns: TaskAndToken,
  })
  async openTask(
    @Body() { organisation = false, ...request }: NewTask,
    @IdempotencyKey('optional') key: string | undefined,
    @By() caller: Caller,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<TaskWithToken> {
    // A user id that went missing must not turn a user's task into the organisation's.
    if (organisation === (request.userId !== undefined)) throw invalid('Send either userId, or organisation as true');
    if (organisation && request.payments) throw invalid("payments cannot be true for the organisation's task");
    if (request.shown !== undefined && request.utterance === undefined) throw invalid('shown needs an utterance');
    return idempotently(reply, await this.commands.execute(new OpenTask({ request, key }, caller)));
  }

  @Get('task')
  @Operation({ summary: 'Get the task that my token is for', roles: ['agent'], returns: Task })
  getOwnTask(@By() caller: AgentCaller): Promise<TaskView> {
    return this.tasks.get(caller.principal.taskId, caller);
  }

  @Get('tasks/:id')
  @Operation({ summary: 'Get a task', roles: ['orchestrator', 'auditor', 'user', 'agent'], returns: Task })
  getTask(@Path() taskId: string, @By() caller: Caller): Promise<TaskView> {
    return this.tasks.get(taskId, caller);
  }

  @Post('tasks/:id/utterances')
  @Operation({
    summary: "Append the user's words to a task",
    description: 'Without an Idempotency-Key, the same words as last time count as a retry.',
    roles: ['orchestrator'],
    idempotencyKey: 'optional',
    returns: Task,
  })
  async appendUtterance(
    @Path() taskId: string,
    @Body() said: NewUtterance,
    @IdempotencyKey('optional') key: string | undefined,
    @By() caller: Caller,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<TaskView> {
    return idempotently(reply, await this.commands.execute(new AppendUtterance({ taskId, said, key }, caller)));
  }

  @Post('tasks/:id/subtasks')
  @Operation({
    summary: 'Open a sub-task, which can only narrow and ends with its parent',
    description: 'What is left out is as in the parent.',
    roles: ['orchestrator', 'agent'],
    idempotencyKey: 'optional',
    returns: TaskAndToken,
  })
  async openSubTask(
    @Path() parentId: string,
    @Body() request: NewSubTask,
    @IdempotencyKey('optional') key: string | undefined,
    @By() caller: Caller,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<TaskWithToken> {
    return idempotently(reply, await this.commands.execute(new OpenSubTask({ parentId, request, key }, caller)));
  }

  @Post('tasks/:id/token')
  @Operation({ summary: "Renew a live task's token", roles: ['orchestrator'], returns: TaskAndToken })
  renewTaskToken(
    @Path() taskId: string,
    @Body() { tokenSeconds }: TokenLifetime,
    @By() caller: Caller,
  ): Promise<TaskWithToken> {
    return this.commands.execute(new RenewTaskToken({ taskId, tokenSeconds }, caller));
  }

  @Post('tasks/:id/end')
  @Operation({
    summary: 'End a task, with its sub-tasks, its tokens and all that was granted to it',
    roles: ['orchestrator', 'user', 'agent'],
    stops: true,
    returns: Task,
  })
  endTask(@Path() taskId: string, @By() caller: Caller): Promise<TaskView> {
    return this.commands.execute(new EndTask({ taskId }, caller));
  }
}
