import { crc32 } from 'node:zlib';
import { KeyFilter } from './key-filter.js';

/** The key index stores this in place of the key. A collision costs one needless read, since events are matched by their real keys. */
export function checksumOf(key: string): number {
  // V8 stores a signed 32-bit integer without allocating.
  return crc32(key) | 0;
}

/** The keys of a stretch of a stream, which the key index takes over at a snapshot. */
export interface KeySpan {
  readonly fromRevision: number;
  readonly checksums: readonly number[];
  /** For each checksum, the first revision of its commit. */
  readonly revisions: readonly number[];
}

/**
 * Where a stream's keys are. Those since its last snapshot are listed here, so a new payment writes nothing to the key index,
 * and a recent one is found without it. Of older ones only a filter is kept.
 */
export class StreamKeys {
  private checksums: number[] = [];
  private revisions: number[] = [];

  constructor(
    public listedFrom: number,
    public older: KeyFilter | undefined,
  ) {}

  file(checksum: number, revision: number): void {
    this.checksums.push(checksum);
    this.revisions.push(revision);
  }

  mayHold(checksum: number): boolean {
    return this.checksums.includes(checksum) || this.mayBeOlder(checksum);
  }

  mayBeOlder(checksum: number): boolean {
    return this.older?.mayHold(checksum) ?? false;
  }

  listed(checksum: number): number[] {
    return this.revisions.filter((_, index) => this.checksums[index] === checksum);
  }

  /** Ends the list before `nextRevision`, and returns it. */
  handOver(nextRevision: number): KeySpan {
    const span = { fromRevision: this.listedFrom, checksums: this.checksums, revisions: this.revisions };
    for (const checksum of span.checksums) (this.older ??= new KeyFilter()).add(checksum);
    [this.listedFrom, this.checksums, this.revisions] = [nextRevision, [], []];
    return span;
  }
}
