import { Injectable } from '@nestjs/common';
import { EMPTY_HEAD, EventLog, headAfter, streamPages } from '#core/event-log';
import {
  type Checkpoint,
  type ProvableCommit,
  Fault,
  signStatement,
  type VerifiedBundle,
  verifyBundle,
  writeBundle,
} from '#core/proofs';
import { Refusal } from '#core/refusal';
import { CheckpointStore } from './checkpoint-store.js';
import { LogCheck } from './log-check.js';
import { isDivergence } from './log-tree.js';
import { basisOf, Notary, type SignedTree } from './notary.js';

const PAGE_COMMITS = 1_000;

interface ExportRequest {
  /** An empty folder. */
  readonly folder: string;
  /** The one stream to export. The whole log by default. */
  readonly stream?: string;
  /** Checkpoints that the auditor holds. */
  readonly held?: readonly Checkpoint[];
}

/** Writes bundles that verify offline. It needs no running service. */
@Injectable()
export class BundleExporter {
  constructor(
    private readonly log: EventLog,
    private readonly store: CheckpointStore,
    private readonly notary: Notary,
    private readonly check: LogCheck,
  ) {}

  /** Verifies what it wrote. A damaged log is written out too, since an auditor needs it most then, and is then refused. */
  async write({ folder, stream, held = [] }: ExportRequest): Promise<VerifiedBundle> {
    const signed = await this.signHead().catch(async (error: unknown) => {
      const latest = stream === undefined ? await this.store.latest() : undefined;
      if (!isDivergence(error) || !latest) throw error;
      await this.writeLog(folder, latest);
      throw evidence(`${error.message} Nothing new was signed.`, folder);
    });
    await (stream === undefined
      ? this.writeLog(folder, signed.checkpoint)
      : this.writeStream(folder, stream, signed, held));
    try {
      return verifyBundle(folder, (await this.notary.key()).verifier, held);
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      // A checkpoint that the auditor holds may be one that a recorded restore has lost.
      const isAboutHeld = held.length > 0 && ['history_rewritten', 'tail_cut'].includes(error.code);
      if (!isAboutHeld) await this.check.suspect(error, signed.checkpoint.size);
      throw evidence(error.message, folder);
    }
  }

  /** Signs the whole log. It first clears a repaired fault, since with no service running nothing else would. */
  async signHead(): Promise<SignedTree> {
    await this.check.clearRepairedFault();
    return this.notary.sign('read');
  }

  private writeLog(folder: string, { note, size }: Checkpoint): Promise<void> {
    const { log } = this;
    async function* pages(): AsyncGenerator<ProvableCommit[]> {
      for (let [index, position] = [0, 0]; index < size;) {
        const page = await log.readAll(position, Math.min(PAGE_COMMITS, size - index));
        const last = page.at(-1);
        if (!last) return;
        position = last.position;
        yield page.map((commit) => ({ ...commit, index: index++ }));
      }
    }
    return writeBundle(folder, { checkpoint: note, pages: pages() });
  }

  private async writeStream(
    folder: string,
    stream: string,
    signed: SignedTree,
    held: readonly Checkpoint[],
  ): Promise<void> {
    const { log } = this;
    const { tree, checkpoint } = signed;
    const key = await this.notary.key();
    const basis = await basisOf(
      signed,
      held.map(({ size }) => size),
    );
    let end = EMPTY_HEAD;
    async function* pages(): AsyncGenerator<ProvableCommit[]> {
      for await (const page of streamPages(log, stream, 0)) {
        const entries = await tree.proven(page, checkpoint);
        const last = entries.at(-1);
        if (!last) return;
        end = headAfter(last);
        yield entries;
      }
    }
    await writeBundle(folder, {
      checkpoint: checkpoint.note,
      pages: pages(),
      head: () => signStatement(key, 'stream head', { ...basis, stream, ...end }),
    });
  }
}

function evidence(reason: string, folder: string): Refusal {
  return new Refusal('conflict', 'log_damaged', `${reason} ${folder} holds the log as it is now: keep it as evidence.`);
}
