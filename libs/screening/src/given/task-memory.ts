import { Injectable } from '@nestjs/common';
import { Operations, type Purger } from '#directory';
import type { Job, JobResult } from '#jobs';
import { Ledger, streamId, userKeyOfId, userStream } from '#ledger';
import { notFound, Refusal } from '#refusal';
import { findTask, isTaskLive, type Owner, rootIdOf, type Task, TASK_ID, Tasks } from '#tasks';
import { Vault } from '#vault';
import type { Finding } from '../domain/findings.js';
import { Fingerprinter, type Given, newFingerprintKey, type Prints } from './fingerprints.js';

/** About 100,000 fingerprints. */
const MAX_CHARACTERS_PER_TASK = 4_000_000;
const SWEEP_EVERY_MS = 10_000;
const KEY = 'key';

/**
 * What each task has been given, as fingerprints under a random key of its own. Both are in the vault, which every
 * instance shares. Sub-tasks pass what they read to each other, so all of them use the memory of the topmost task.
 */
@Injectable()
export class TaskMemory implements Purger {
  constructor(
    private readonly vault: Vault,
    private readonly ledger: Ledger,
    tasks: Tasks,
  ) {
    tasks.whenEnded((taskId) => this.forget(taskId));
  }

  /** Call it before the values are handed over, and hand over nothing if it fails. */
  async remember({ stream, key }: Owner, taskId: string, given: readonly Given[]): Promise<void> {
    const restricted = given.filter(({ level, values }) => level > 0 && values.length > 0);
    if (restricted.length === 0) return;
    const task = await this.ledger.read(stream, (view) => findTask(view, taskId));
    if (!task) throw notFound('task');
    const scope = rootIdOf(task);
    const { expiring } = this.vault;
    // When two instances race, both go on with the winner's key.
    await expiring.add(scope, key, KEY, newFingerprintKey());
    const secret = (await expiring.read(scope, key, KEY)).get(KEY);
    if (secret === undefined) throw new Refusal('conflict', 'task_ended', 'The task has ended.');
    const fingerprinter = new Fingerprinter(secret);
    const prints = JSON.stringify(restricted.map((each) => fingerprinter.printsOf(each)));
    if ((await expiring.sizeOf(scope)) + prints.length > MAX_CHARACTERS_PER_TASK)
      throw new Refusal(
        'unprocessable',
        'too_much_data',
        'This task has been given all the data that its output can be checked for. Open another.',
      );
    // Named by its content, so that reading the same again adds nothing.
    await expiring.add(scope, key, fingerprinter.print('batch', prints), prints);
  }

  async find({ key }: Owner, task: Task, text: string): Promise<Finding[]> {
    const secrets = await this.vault.expiring.read(rootIdOf(task), key);
    const secret = secrets.get(KEY);
    if (secret === undefined) return [];
    secrets.delete(KEY);
    const prints = [...secrets.values()].flatMap((batch) => JSON.parse(batch) as Prints[]);
    return new Fingerprinter(secret).find(text, prints);
  }

  forget(taskId: string): Promise<void> {
    return this.vault.expiring.drop(taskId);
  }

  purge(userKey: string): Promise<void> {
    return this.vault.expiring.dropUnder(streamId(TASK_ID.prefix, userKey, ''));
  }
}

/** For tasks that expire, that a restore ends, or whose ending was followed by a crash or a late read. */
@Injectable()
export class ForgetTasksJob implements Job {
  readonly name = 'forget-tasks';
  readonly everyMs = SWEEP_EVERY_MS;
  readonly callsProvider = false;

  constructor(
    private readonly memory: TaskMemory,
    private readonly vault: Vault,
    private readonly ledger: Ledger,
    private readonly operations: Operations,
  ) {}

  async *due(): AsyncGenerator<string> {
    for await (const taskId of this.vault.expiring.scopes()) if (await this.isOver(taskId)) yield taskId;
  }

  async run(taskId: string): Promise<JobResult> {
    if (await this.isOver(taskId)) await this.memory.forget(taskId);
    return 'done';
  }

  private async isOver(taskId: string): Promise<boolean> {
    const userKey = userKeyOfId(taskId, 'tsk');
    if (userKey === undefined) return false;
    const { voidBefore } = this.operations.lastKnown;
    return this.ledger.read(userStream(userKey), (stream) => !isTaskLive(stream, taskId, { voidBefore }));
  }
}
