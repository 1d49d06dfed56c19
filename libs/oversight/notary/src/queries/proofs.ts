import { Injectable } from '@nestjs/common';
import { EventLog } from '#core/event-log';
import { leafHash } from '#core/proofs';
import { notFound, Refusal } from '#core/refusal';
import { type CheckpointView, viewOfCheckpoint } from '../checkpoint-store.js';
import { Notary } from '../notary.js';

export interface InclusionQuery {
  readonly stream: string;
  readonly revision: number;
  readonly treeSize?: number;
}

export interface InclusionView {
  readonly index: number;
  readonly commitHash: string;
  readonly leafHash: string;
  readonly treeSize: number;
  readonly rootHash: string;
  readonly proof: readonly string[];
  readonly checkpoint?: CheckpointView;
}

export interface ConsistencyQuery {
  readonly from: number;
  readonly to?: number;
}

export interface ConsistencyView {
  readonly from: number;
  readonly to: number;
  readonly proof: readonly string[];
  readonly checkpoint?: CheckpointView;
}

function outOfRange(message: string): Refusal {
  return new Refusal('unprocessable', 'tree_size_out_of_range', message);
}

/** Proofs for an auditor who checks them with tools of their own. */
@Injectable()
export class Proofs {
  constructor(
    private readonly log: EventLog,
    private readonly notary: Notary,
  ) {}

  async inclusion({ stream, revision, treeSize }: InclusionQuery): Promise<InclusionView> {
    const [commit] = await this.log.read(stream, revision, 1);
    if (commit?.revision !== revision) throw notFound('commit');
    const { tree, checkpoint } = await this.notary.sign('wait', commit);
    const size = treeSize ?? checkpoint.size;
    const head = size <= tree.size ? await tree.head(size) : undefined;
    const [entry] = head ? await tree.proven([commit], head) : [];
    if (!head || !entry)
      throw outOfRange(`This commit is in the trees of ${(await tree.indexOf(commit)) + 1} to ${tree.size} commits.`);
    return {
      index: entry.index,
      commitHash: commit.hash,
      leafHash: leafHash(commit.hash),
      treeSize: size,
      rootHash: head.root,
      proof: entry.proof,
      checkpoint: size === checkpoint.size ? viewOfCheckpoint(checkpoint) : undefined,
    };
  }

  async consistency({ from, to }: ConsistencyQuery): Promise<ConsistencyView> {
    const { tree, checkpoint } = await this.notary.sign('wait');
    const size = to ?? checkpoint.size;
    if (from > size || size > checkpoint.size)
      throw outOfRange(`from may not exceed to, and neither may exceed the log's ${checkpoint.size} commits.`);
    return {
      from,
      to: size,
      proof: await tree.consistencyProof(from, size),
      checkpoint: size === checkpoint.size ? viewOfCheckpoint(checkpoint) : undefined,
    };
  }
}
