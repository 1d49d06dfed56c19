import { DirectoryModule } from '#context/directory';
import { IdentityModule } from '#context/identity';
import { PolicyModule } from '#context/policy';
import { Feature } from '#core/features';
import { ExchangeTokenHandler } from './commands/exchange-token.js';
import { OpenSubTaskHandler, OpenTaskHandler } from './commands/open-task.js';
import { AppendUtteranceHandler, EndTaskHandler, RenewTaskTokenHandler } from './commands/tasks.js';
import { TokenIssuer } from './commands/token-issuer.js';
import { ReadTraceStepHandler, RecordTraceStepHandler } from './commands/trace-steps.js';
import { appendWords, endTask, openSubTask, openTask, renewToken } from './domain/lifecycle.js';
import { readStep, recordStep, stepsSlice } from './domain/steps.js';
import { tasksSlice } from './domain/task.js';
import { TokenIntrospection } from './queries/introspection.js';
import { Tasks } from './queries/tasks.js';
import { TaskContext } from './task-context.js';
import { TaskEndHooks } from './task-end-hooks.js';
import { TaskTokens } from './task-tokens.js';
import { shownBinding } from './turns.js';

@Feature({
  imports: [DirectoryModule, IdentityModule, PolicyModule],
  slices: [tasksSlice, stepsSlice],
  deciders: [appendWords, endTask, openSubTask, openTask, renewToken, readStep, recordStep],
  sealedFields: [
    { event: 'UtteranceRecorded', field: 'sealed', name: 'text', binding: ({ utteranceId }) => utteranceId },
    {
      event: 'UtteranceRecorded',
      field: 'sealedShown',
      name: 'shown',
      binding: ({ utteranceId = '' }) => shownBinding(utteranceId),
    },
    { event: 'TraceStepRecorded', field: 'sealed', name: 'content', binding: ({ stepId }) => stepId, isJson: true },
    { event: 'TraceStepRead', field: 'sealedReason', name: 'reason', binding: ({ stepId }) => stepId, userOnly: true },
  ],
  handlers: [
    OpenTaskHandler,
    OpenSubTaskHandler,
    AppendUtteranceHandler,
    RenewTaskTokenHandler,
    EndTaskHandler,
    ExchangeTokenHandler,
    RecordTraceStepHandler,
    ReadTraceStepHandler,
  ],
  providers: [TaskContext, TaskTokens, Tasks, TokenIssuer, TokenIntrospection, TaskEndHooks],
  exports: [TaskContext, TaskEndHooks, TaskTokens, Tasks, TokenIntrospection],
})
export class TasksModule {}
