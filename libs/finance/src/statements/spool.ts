import { randomUUID } from 'node:crypto';
import { readSync } from 'node:fs';
import { type FileHandle, open, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { pause } from '#time';

export const BUCKETS = 1_024;
const MAX_HELD_CHARACTERS = 8_000_000;
const BUSY_SHARE = 0.5;
const MAX_GIVE_WAY_TURNS = 50;

export function bucketOf(key: string): number {
  return crc32(key) % BUCKETS;
}

/** Called between batches. While the process has other work, such as payments, that gets most of its time. */
export async function giveWay(signal?: AbortSignal): Promise<void> {
  for (let turn = 0; turn < MAX_GIVE_WAY_TURNS; turn++) {
    const before = performance.eventLoopUtilization();
    await pause(1);
    if (performance.eventLoopUtilization(before).utilization < BUSY_SHARE) break;
  }
  signal?.throwIfAborted();
}

interface Bucket {
  held: string[];
  /** The offset and length of each part that is on disk. */
  readonly extents: [number, number][];
}

/** Sorts more items than memory holds into buckets, to be taken one at a time. Time and disk grow linearly. */
export class Spool<Item> {
  private readonly buckets = new Map<number, Bucket>();
  private heldCharacters = 0;
  private file: FileHandle | undefined;
  private bytes = 0;

  add(bucket: number, item: Item): void {
    const text = JSON.stringify(item);
    const known = this.buckets.get(bucket);
    if (known) known.held.push(text);
    else this.buckets.set(bucket, { held: [text], extents: [] });
    this.heldCharacters += text.length;
  }

  /** To be awaited after each batch of `add`s. */
  async spill(): Promise<void> {
    if (this.heldCharacters < MAX_HELD_CHARACTERS) return;
    this.file ??= await namelessFile();
    const parts: Buffer[] = [];
    for (const bucket of this.buckets.values()) {
      if (bucket.held.length === 0) continue;
      const part = Buffer.from(bucket.held.join(','));
      parts.push(part);
      bucket.extents.push([this.bytes, part.length]);
      bucket.held = [];
      this.bytes += part.length;
    }
    this.heldCharacters = 0;
    await this.file.appendFile(Buffer.concat(parts));
  }

  /** In the order in which they were added. */
  take(index: number): Item[] {
    const bucket = this.buckets.get(index);
    if (!bucket) return [];
    this.buckets.delete(index);
    const parts = bucket.extents.map(([offset, length]) => {
      const part = Buffer.allocUnsafe(length);
      return part.toString('utf8', 0, readSync(this.file?.fd ?? -1, part, 0, length, offset));
    });
    return JSON.parse(`[${parts.concat(bucket.held).join(',')}]`) as Item[];
  }

  async close(): Promise<void> {
    await this.file?.close();
  }
}

/** The open file outlives its name, and nothing is left behind however the process ends. */
export async function namelessFile(): Promise<FileHandle> {
  const path = join(tmpdir(), `countersign-${randomUUID()}`);
  const file = await open(path, 'ax+', 0o600);
  await rm(path);
  return file;
}
