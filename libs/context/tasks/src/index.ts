export { ACCESS_TOKEN_TYPE, type Exchanged, ExchangeToken, oauthRefusal } from './commands/exchange-token.js';
export {
  DEFAULT_TASK_SECONDS,
  MAX_TASK_SECONDS,
  OpenSubTask,
  OpenTask,
  type SubTaskRequest,
  type TaskRequest,
} from './commands/open-task.js';
export { AppendUtterance, EndTask, RenewTaskToken } from './commands/tasks.js';
export type { TaskWithToken } from './commands/token-issuer.js';
export { ReadTraceStep, RecordTraceStep, type StepRequest, type StepView } from './commands/trace-steps.js';
export { MAX_DEPTH, MAX_TURNS } from './domain/lifecycle.js';
export { agentsBlocked, liveTask, switchedOff, type TaskClaim, type TaskRef, unendedTask } from './domain/live-task.js';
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
  type TaskStatus,
  taskStatus,
  turnsOf,
  type UtteranceUsed,
} from './domain/task.js';
export { type Introspection, TokenIntrospection } from './queries/introspection.js';
export { Tasks, type TaskView } from './queries/tasks.js';
export { scopedKey, TaskContext, type TaskOwner } from './task-context.js';
export { TaskEndHooks } from './task-end-hooks.js';
export { type Act, DEFAULT_TOKEN_SECONDS, MAX_TOKEN_SECONDS, TaskTokens } from './task-tokens.js';
export { TasksModule } from './tasks.module.js';
export { openTurn, sealTurn, shownBinding } from './turns.js';
