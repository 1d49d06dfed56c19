import { Injectable } from '@nestjs/common';

/**
 * Other libs add a hook here to drop what they keep about a task outside the log. The hooks do not run when a task
 * expires or a process crashes, so such a lib has to sweep as well.
 */
@Injectable()
export class TaskEndHooks extends Set<(taskId: string) => Promise<void>> {}
