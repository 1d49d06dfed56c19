import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { streamId } from '#core/ledger';
import { Refusal } from '#core/refusal';
import { type TaskOwner, rootIdOf, type Task, TASK_ID, TaskEndHooks } from '#context/tasks';
import type { Purger } from '#core/features';
import { MINUTE_MS } from '#core/time';
import { type SubjectKey, Vault } from '#core/vault';
import type { Finding } from '../domain/findings.js';
import { Fingerprinter, newFingerprintKey, type Prints, type RestrictedValues } from './fingerprinter.js';

/** This holds about 100,000 fingerprints. */
const MAX_CHARACTERS_PER_TASK = 4_000_000;
const MAX_RECENT_TASKS = 20_000;
/** How long a task stays cached, and so how long its key can stay on an instance that did not see the task end. */
const RECENT_MS = MINUTE_MS;
/** The fingerprints of one call. Each batch holds the key, so that a task's first read takes a single write. */
interface Batch {
  readonly key: string;
  readonly prints: readonly Prints[];
}

/** The batches that this instance knows of. Others may have added more, but none is removed while the task lives. */
interface KnownBatches {
  readonly fingerprinter: Fingerprinter;
  readonly batchNames: Set<string>;
}

/**
 * What each task has been given, as fingerprints under a random key of its own. Both are in the vault, which every
 * instance shares. Sub-tasks pass what they read to each other, so all of them use the memory of the topmost task.
 */
@Injectable()
export class TaskFingerprints implements Purger {
  private readonly recent = new LRUCache<string, KnownBatches>({
    max: MAX_RECENT_TASKS,
    ttl: RECENT_MS,
    ttlAutopurge: true,
  });

  constructor(
    private readonly vault: Vault,
    endHooks: TaskEndHooks,
  ) {
    endHooks.add((taskId) => this.forget(taskId));
  }

  /** Call this before the values are handed over, and hand over nothing if it fails. */
  async remember({ key }: TaskOwner, rootTaskId: string, given: readonly RestrictedValues[]): Promise<void> {
    const restricted = given.filter(({ level, values }) => level > 0 && values.length > 0);
    if (restricted.length === 0) return;
    const { expiring } = this.vault;
    const remembered = this.recent.get(rootTaskId);
    const { fingerprinter, batchNames } = remembered ?? (await this.load(rootTaskId, key));
    // A batch is named by its content, so that reading the same values again adds nothing.
    const name = fingerprinter.print('batch', contentOf(restricted));
    if (batchNames.has(name)) return;
    const batch: Batch = { key: fingerprinter.key, prints: restricted.map((each) => fingerprinter.printsOf(each)) };
    const text = JSON.stringify(batch);
    const held = remembered || batchNames.size > 0 ? await expiring.sizeOf(rootTaskId) : 0;
    if (held + text.length > MAX_CHARACTERS_PER_TASK)
      throw new Refusal(
        'unprocessable',
        'too_much_data',
        'This task has been given all the data that its output can be checked for. Open another.',
      );
    await expiring.add(rootTaskId, key, name, text);
    batchNames.add(name);
  }

  async find({ key }: TaskOwner, task: Task, text: string): Promise<Finding[]> {
    // A task has one key, unless its first reads came to several instances at once.
    const byKey = new Map<string, Prints[]>();
    for (const stored of (await this.vault.expiring.read(rootIdOf(task), key)).values()) {
      const batch = JSON.parse(stored) as Batch;
      const prints = byKey.get(batch.key) ?? [];
      prints.push(...batch.prints);
      byKey.set(batch.key, prints);
    }
    return [...byKey].flatMap(([secret, prints]) => new Fingerprinter(secret).find(text, prints));
  }

  forget(taskId: string): Promise<void> {
    this.recent.delete(taskId);
    return this.vault.expiring.drop(taskId);
  }

  purge(userKey: string): Promise<void> {
    const prefix = streamId(TASK_ID.prefix, userKey, '');
    for (const taskId of [...this.recent.keys()]) if (taskId.startsWith(prefix)) this.recent.delete(taskId);
    return this.vault.expiring.dropUnder(prefix);
  }

  private async load(rootTaskId: string, key: SubjectKey): Promise<KnownBatches> {
    const stored = await this.vault.expiring.read(rootTaskId, key);
    const loadedMeanwhile = this.recent.get(rootTaskId);
    if (loadedMeanwhile) return loadedMeanwhile;
    const [first] = stored.values();
    const secret = first === undefined ? newFingerprintKey() : (JSON.parse(first) as Batch).key;
    const known = { fingerprinter: new Fingerprinter(secret), batchNames: new Set(stored.keys()) };
    this.recent.set(rootTaskId, known);
    return known;
  }
}

function contentOf(given: readonly RestrictedValues[]): string {
  return JSON.stringify(
    given.map(({ source, level, values }) => [source, level, values.map(({ value, unit }) => [value, unit])]),
  );
}
