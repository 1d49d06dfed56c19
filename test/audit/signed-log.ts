import { mkdirSync } from 'node:fs';
import { Readable } from 'node:stream';
import { EMPTY_HEAD, type Head, headAfter, nextCommit } from '../../libs/core/event-log/src/commit.js';
import {
  consistencyRanges,
  type ProvableCommit,
  inclusionRanges,
  leafHash,
  type Range,
  type Receipt,
  rootOf,
  signCheckpoint,
  SigningKey,
  signStatement,
  writeBundle,
} from '#core/proofs';

export const KEY = new SigningKey('countersign/sample', '11'.repeat(32));

/** Three users take turns. `amountOf` lets a test write another history with sound chains. */
export function sampleEntries(count: number, amountOf = (index: number) => 100 + index): ProvableCommit[] {
  const heads = new Map<string, Head>();
  return Array.from({ length: count }, (_, index) => {
    const stream = `user-${'abc'[index % 3]!}`;
    const events = [
      { type: 'IntentRecorded', note: '付款 \uFFFD' },
      { type: 'Executed', amountMinor: amountOf(index) },
    ];
    const commit = nextCommit(stream, heads.get(stream) ?? EMPTY_HEAD, { at: index }, events);
    heads.set(stream, headAfter(commit));
    return { ...commit, index };
  });
}

/** A whole log in memory, and all that the key's holder can sign about it. */
export class SampleLog {
  private readonly leaves: string[];

  constructor(readonly entries: ProvableCommit[]) {
    this.leaves = entries.map(({ hash }) => leafHash(hash));
  }

  checkpoint(size = this.entries.length) {
    return signCheckpoint(KEY, KEY.verifier.name, { size, root: rootOf(this.leaves.slice(0, size)) });
  }

  async export(folder: string, stream?: string, earlierSizes: number[] = []) {
    mkdirSync(folder, { recursive: true });
    const entries = stream === undefined ? this.entries : this.proven(stream);
    const end = { ...this.basis(earlierSizes), stream: stream ?? '', ...headAfter(entries.at(-1)!) };
    await writeBundle(folder, {
      checkpoint: this.checkpoint().note,
      pages: Readable.from([entries]),
      head: stream === undefined ? undefined : () => signStatement(KEY, 'stream head', end),
    });
    return folder;
  }

  receipt(stream: string, earlierSizes: number[] = []): Receipt {
    const commits = this.proven(stream).slice(1, 4);
    const statement = { ...this.basis(earlierSizes), subject: 'pay_1', hashes: commits.map(({ hash }) => hash) };
    const checkpoint = this.checkpoint().note;
    return { subject: 'pay_1', checkpoint, statement: signStatement(KEY, 'receipt', statement), commits };
  }

  private basis(earlierSizes: number[]) {
    const { origin, size, root } = this.checkpoint();
    const proofs = earlierSizes.map((from) => ({ size: from, proof: this.roots(consistencyRanges(from, size)) }));
    return { origin, size, root, extends: proofs };
  }

  proven(stream: string) {
    return this.entries
      .filter((entry) => entry.stream === stream)
      .map((entry) => ({ ...entry, proof: this.roots(inclusionRanges(entry.index, this.entries.length)) }));
  }

  private roots(ranges: Range[]) {
    return ranges.map((range) => rootOf(this.leaves.slice(...range)));
  }
}
