export { MAX_DEPTH, MAX_TURNS } from './domain/lifecycle.js';
export { liveTask, switchedOff, type TaskClaim, type TaskRef, unendedTask, whatStops } from './domain/live-task.js';
export { STEP_KINDS, type StepKind } from './domain/steps.js';
export {
  findTask,
  isInScope,
  isWithin,
  MAX_TASKS_IN_STATE,
  ORGANISATION_KEY,
  rootIdOf,
  type SealedTurn,
  type Task,
  TASK_ID,
  TASK_STATUSES,
  tasksSlice,
  taskStatus,
  type TaskStatus,
  turnsOf,
  type UtteranceUsed,
} from './domain/task.js';
export { ACCESS_TOKEN_TYPE, Downstream, type Exchanged, type Introspection, oauthRefusal } from './downstream.js';
export { type Owner, scopedKey, TaskContext } from './task-context.js';
export { type Act, DEFAULT_TOKEN_SECONDS, MAX_TOKEN_SECONDS, TaskTokens } from './task-tokens.js';
export {
  DEFAULT_TASK_SECONDS,
  MAX_TASK_SECONDS,
  type SubTaskRequest,
  type TaskRequest,
  Tasks,
  type TaskView,
  type TaskWithToken,
} from './tasks.js';
export { TasksModule } from './tasks.module.js';
export { type StepRequest, type StepView, TraceSteps } from './trace-steps.js';
export { openTurn, sealTurn, shownBinding } from './turns.js';
