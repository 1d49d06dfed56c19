import { DirectoryModule } from '#context/directory';
import { IdentityModule } from '#context/identity';
import { PolicyModule } from '#context/policy';
import { Feature } from '#core/features';
import { appendWords, endTask, openSubTask, openTask, renewToken } from './domain/lifecycle.js';
import { readStep, recordStep, stepsSlice } from './domain/steps.js';
import { tasksSlice } from './domain/task.js';
import { Downstream } from './downstream.js';
import { TaskContext } from './task-context.js';
import { TaskTokens } from './task-tokens.js';
import { Tasks } from './tasks.js';
import { TraceSteps } from './trace-steps.js';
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
  providers: [TaskContext, TaskTokens, Tasks, Downstream, TraceSteps],
  exports: [Downstream, TaskContext, TaskTokens, Tasks, TraceSteps],
})
export class TasksModule {}
