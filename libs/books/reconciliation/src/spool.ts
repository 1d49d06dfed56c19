import { appendFileSync, readSync } from 'node:fs';
import type { FileHandle } from 'node:fs/promises';
import { crc32 } from 'node:zlib';
import { namelessFile } from '#books/statements';
import { pause } from '#core/time';

export const BUCKETS = 1_024;
const HELD_BYTES = 12 * 1024;
/** The most bytes of UTF-8 that one UTF-16 unit can take. */
const MAX_BYTES_PER_UNIT = 3;
const BUSY_SHARE = 0.5;
const MAX_GIVE_WAY_TURNS = 50;

export function bucketOf(key: string): number {
  return crc32(key) % BUCKETS;
}

/** Pauses between batches while the process is busy, so that payments get most of its time. */
export async function giveWay(signal?: AbortSignal): Promise<void> {
  for (let turn = 0; turn < MAX_GIVE_WAY_TURNS; turn++) {
    const before = performance.eventLoopUtilization();
    await pause(1);
    if (performance.eventLoopUtilization(before).utilization < BUSY_SHARE) break;
  }
  signal?.throwIfAborted();
}

interface Bucket {
  /** The buffer is off the heap, where millions of waiting strings would cost more to collect than to write. */
  readonly held: Buffer;
  heldBytes: number;
  /** The offset and length of each part that is on disk, in turn. */
  readonly extents: number[];
  bytes: number;
}

/** Sorts more items than memory holds into buckets, to be taken one at a time. Time and disk grow linearly. */
export class Spool<Item> {
  private readonly buckets = new Map<number, Bucket>();
  private fileBytes = 0;

  private constructor(private readonly file: FileHandle) {}

  static async open<Item>(): Promise<Spool<Item>> {
    return new Spool<Item>(await namelessFile());
  }

  add(index: number, item: Item): void {
    let bucket = this.buckets.get(index);
    if (!bucket) {
      bucket = { held: Buffer.allocUnsafeSlow(HELD_BYTES), heldBytes: 0, extents: [], bytes: 0 };
      this.buckets.set(index, bucket);
    }
    const text = `,${JSON.stringify(item)}`;
    const atMost = text.length * MAX_BYTES_PER_UNIT;
    if (bucket.heldBytes + atMost > HELD_BYTES) {
      this.write(bucket, bucket.held.subarray(0, bucket.heldBytes));
      bucket.heldBytes = 0;
    }
    if (atMost > HELD_BYTES) this.write(bucket, Buffer.from(text));
    else bucket.heldBytes += bucket.held.write(text, bucket.heldBytes);
  }

  /** Empties a bucket, and returns its items in the order in which they were added. */
  take(index: number): Item[] {
    const bucket = this.buckets.get(index);
    if (!bucket) return [];
    this.buckets.delete(index);
    const { held, heldBytes, extents, bytes } = bucket;
    const whole = Buffer.alloc(bytes + heldBytes);
    for (let part = 0, filled = 0; part < extents.length; part += 2)
      filled += readSync(this.file.fd, whole, filled, extents[part + 1] ?? 0, extents[part] ?? 0);
    held.copy(whole, bytes, 0, heldBytes);
    return JSON.parse(`[${whole.toString('utf8', 1)}]`) as Item[];
  }

  close(): Promise<void> {
    return this.file.close();
  }

  private write(bucket: Bucket, part: Buffer): void {
    appendFileSync(this.file.fd, part);
    bucket.extents.push(this.fileBytes, part.length);
    bucket.bytes += part.length;
    this.fileBytes += part.length;
  }
}
