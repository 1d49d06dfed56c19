import { Injectable } from '@nestjs/common';
import { ServiceState } from '#context/directory';
import type { Job, JobResult } from '#core/jobs';
import { Ledger, userKeyOfId, userStream } from '#core/ledger';
import { findTask, TASK_ID, taskStatus } from '#context/tasks';
import { Clock, MINUTE_MS } from '#core/time';
import { Vault } from '#core/vault';
import { TaskFingerprints } from './fingerprints/task-fingerprints.js';

const SWEEP_EVERY_MS = 10_000;
/** A task that was found live is checked again only this often, or when it expires. */
const LOOK_AGAIN_MS = MINUTE_MS;

/** Drops the fingerprints of tasks that expired or that a restore ended, and those that a crash or a late read left. */
@Injectable()
export class ForgetTasksJob implements Job {
  readonly name = 'forget-tasks';
  readonly everyMs = SWEEP_EVERY_MS;
  readonly callsProvider = false;
  /** When each task is next checked. Without this, each sweep would load the stream of every live task. */
  private leftUntil = new Map<string, number>();

  constructor(
    private readonly fingerprints: TaskFingerprints,
    private readonly vault: Vault,
    private readonly ledger: Ledger,
    private readonly serviceState: ServiceState,
    private readonly clock: Clock,
  ) {}

  async *due(): AsyncGenerator<string> {
    const leftUntil = new Map<string, number>();
    for await (const taskId of this.vault.expiring.scopes()) {
      const [left = 0, now] = [this.leftUntil.get(taskId), this.clock.now()];
      const until = left > now ? left : await this.liveUntil(taskId);
      if (until === undefined) yield taskId;
      else leftUntil.set(taskId, Math.min(until, now + LOOK_AGAIN_MS));
    }
    this.leftUntil = leftUntil;
  }

  async run(taskId: string): Promise<JobResult> {
    if ((await this.liveUntil(taskId)) === undefined) await this.fingerprints.forget(taskId);
    return 'done';
  }

  /** Undefined for a task that is over. */
  private async liveUntil(taskId: string): Promise<number | undefined> {
    const userKey = userKeyOfId(taskId, TASK_ID.prefix);
    if (userKey === undefined) return Infinity;
    return this.ledger.read(userStream(userKey), (stream) => {
      const task = findTask(stream, taskId);
      return task && taskStatus(stream, task, this.serviceState.lastKnown) === 'live' ? task.expiresAt : undefined;
    });
  }
}
