export * from './domain/lifecycle.js';
export * from './domain/live-task.js';
export * from './domain/task.js';
export * from './task-context.js';
export * from './task-tokens.js';
export * from './tasks.js';

import type { Type } from '@nestjs/common';
import { TaskContext } from './task-context.js';
import { TaskTokens } from './task-tokens.js';
import { Tasks } from './tasks.js';

export const taskServices: Type[] = [TaskContext, TaskTokens, Tasks];
