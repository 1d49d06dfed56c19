export * from './domain/lifecycle.js';
export * from './domain/live-task.js';
export * from './domain/steps.js';
export * from './domain/task.js';
export * from './downstream.js';
export * from './task-context.js';
export * from './task-tokens.js';
export * from './tasks.js';
export * from './trace-steps.js';
export * from './turns.js';

import type { Type } from '@nestjs/common';
import { Downstream } from './downstream.js';
import { TaskContext } from './task-context.js';
import { TaskTokens } from './task-tokens.js';
import { Tasks } from './tasks.js';
import { TraceSteps } from './trace-steps.js';

export const taskServices: Type[] = [TaskContext, TaskTokens, Tasks, Downstream, TraceSteps];
