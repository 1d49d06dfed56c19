import { Injectable } from '@nestjs/common';
import {
  COMMITS_LOST,
  Deployment,
  DEPLOYMENT_SUBJECT,
  ServiceState,
  serviceStateSlice,
  type Restore,
} from '#context/directory';
import { EventLog, type StoredCommit, streamPages } from '#core/event-log';
import { type DomainEvent, parseCommit } from '#core/ledger';
import { ReadModels } from '#core/projections';
import { Fault, openCheckpoint, signCheckpoint, SigningKey, type Statement } from '#core/proofs';
import { unavailable } from '#core/refusal';
import { Clock, toIso } from '#core/time';
import { Vault } from '#core/vault';
import { type CheckpointRow, CheckpointStore } from './checkpoint-store.js';
import { type Backlog, diverged, isDivergence, LogTree } from './log-tree.js';

const MAX_SIGNING_RACES = 20;

/** A tree that is known to extend everything signed so far. */
interface ExaminedTree {
  readonly tree: LogTree;
  readonly latest: CheckpointRow | undefined;
  /** The checkpoint that the tree extends. It is `latest`, unless a restore has just lost that one. */
  readonly extended: CheckpointRow | undefined;
  readonly restoredAt: number;
}

export interface SignedTree {
  readonly tree: LogTree;
  readonly checkpoint: CheckpointRow;
}

/** Signs checkpoints, and only ones that extend the last. A note leaves here only after it has been stored. */
@Injectable()
export class Notary {
  private signingKey: SigningKey | undefined;

  constructor(
    private readonly log: EventLog,
    private readonly models: ReadModels,
    private readonly store: CheckpointStore,
    private readonly vault: Vault,
    private readonly deployment: Deployment,
    private readonly serviceState: ServiceState,
    private readonly clock: Clock,
  ) {}

  /** The signing key derives from the deployment's key, so every instance and every backup has the same one. */
  async key(): Promise<SigningKey> {
    this.signingKey ??= new SigningKey(
      `countersign/${this.deployment.id}`,
      (await this.vault.get(DEPLOYMENT_SUBJECT)).digest('checkpoint signing key'),
    );
    return this.signingKey;
  }

  /** A checkpoint that covers the commit, or without one the whole log. It signs only if the latest does not. */
  async sign(backlog: Backlog, commit?: StoredCommit): Promise<SignedTree> {
    for (let race = 0; race < MAX_SIGNING_RACES; race++) {
      const { fault } = await this.store.check();
      if (fault !== null) throw diverged(fault);
      const { tree, latest, extended, restoredAt } = await this.examine(backlog);
      const needed = commit ? (await tree.indexOf(commit)) + 1 : tree.size;
      if (latest?.restored_at === restoredAt && latest.size >= needed) return { tree, checkpoint: latest };

      const key = await this.key();
      // A restored log contradicts what was signed after its backup, which one origin may never do.
      const origin = key.verifier.name + (restoredAt === 0 ? '' : `/restored-${toIso(restoredAt)}`);
      const checkpoint: CheckpointRow = {
        ...signCheckpoint(key, origin, await tree.head()),
        sequence: (latest?.sequence ?? 0) + 1,
        signed_at: this.clock.now(),
        restored_at: restoredAt,
        lost: 0,
      };
      if (await this.store.add(checkpoint, extended?.sequence ?? 0)) return { tree, checkpoint };
    }
    throw unavailable('signing_contended', 'Too many instances are signing checkpoints at once.');
  }

  /** Only an operator can accept a cut tail. Otherwise whoever cut it would get the rest signed. */
  get unacceptedLoss(): string | undefined {
    return this.serviceState.lastKnown.unchecked?.detected && COMMITS_LOST;
  }

  /** Refuses, and records the fault, when the log does not extend the last checkpoint. */
  async examine(backlog: Backlog): Promise<ExaminedTree> {
    if (this.unacceptedLoss !== undefined) throw diverged(this.unacceptedLoss);
    // The checkpoint is read before the tree, so that another instance's newer checkpoint is never taken for a cut tail.
    const latest = await this.store.latest();
    const tree = await LogTree.open(this.log, this.models, backlog);
    const restoredAt = Math.max(latest?.restored_at ?? 0, this.serviceState.lastKnown.voidBefore ?? 0);
    try {
      const lostSince = latest && latest.restored_at < restoredAt ? await this.backupAt(latest.restored_at) : Infinity;
      let extended = latest;
      while (extended && !(await this.isExtended(extended, tree))) {
        if (extended.signed_at < lostSince) throw diverged(describeDivergence(extended, tree));
        extended = await this.store.latest(extended.sequence);
      }
      return { tree, latest, extended, restoredAt };
    } catch (error) {
      if (isDivergence(error)) await this.store.recordCheck({ fault: error.message });
      throw error;
    }
  }

  private async isExtended(row: CheckpointRow, tree: LogTree): Promise<boolean> {
    try {
      const { size, root } = openCheckpoint(row.note, (await this.key()).verifier, `Checkpoint ${row.sequence}`);
      return size === row.size && root === row.root && (await tree.extends(row));
    } catch (error) {
      throw error instanceof Fault ? diverged(error.message) : error;
    }
  }

  /** The time of the oldest backup that has been restored since then. */
  private async backupAt(since: number): Promise<number> {
    let oldest = Infinity;
    for await (const page of streamPages(this.log, serviceStateSlice.streams, 0)) {
      for (const event of page.flatMap((commit) => parseCommit(commit).events))
        if (isRestore(event) && event.restoredAt > since) oldest = Math.min(oldest, event.backupAt);
    }
    return oldest;
  }
}

function isRestore(event: DomainEvent): event is DomainEvent & Restore {
  return event.type === 'ServiceRestored';
}

function describeDivergence({ size, signed_at }: CheckpointRow, tree: LogTree): string {
  const signed = `the checkpoint of ${size} commits that was signed at ${toIso(signed_at)}`;
  return size > tree.size
    ? `The log has only ${tree.size} commits, and so no longer extends ${signed}.`
    : `The log no longer extends ${signed}.`;
}

/** What every statement says: its checkpoint, and proofs from the checkpoints of these sizes. */
export async function basisOf(
  { tree, checkpoint: { origin, size, root } }: SignedTree,
  earlierSizes: readonly number[],
): Promise<Pick<Statement, 'origin' | 'size' | 'root' | 'extends'>> {
  const proofs = earlierSizes
    .filter((earlier) => earlier < size)
    .map(async (earlier) => ({ size: earlier, proof: await tree.consistencyProof(earlier, size) }));
  return { origin, size, root, extends: await Promise.all(proofs) };
}
