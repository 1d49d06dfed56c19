import { closeSync, openSync, readFileSync, readSync, statSync } from 'node:fs';
import type { z } from 'zod';
import { Fault } from './fault.js';

/** The largest commit, note or receipt that is read. The service writes none that comes near it. */
export const MAX_ITEM_BYTES = 32 * 2 ** 20;

const CHUNK_BYTES = 2 ** 18;
const NEWLINE = 0x0a;

/** A pipe or a device might never end. */
function sizeOf(path: string): number {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new Fault('unreadable', `${path} is ${stats ? 'not a file' : 'missing'}.`);
  return stats.size;
}

export function readSmallFile(path: string): string {
  if (sizeOf(path) > MAX_ITEM_BYTES) throw new Fault('unreadable', `${path} is larger than 32 MiB.`);
  return readFileSync(path, 'utf8');
}

export function parseJson<Value>(text: string, schema: z.ZodType<Value>, what: string): Value {
  let value: unknown;
  try {
    value = JSON.parse(text.trim());
  } catch {
    throw new Fault('unreadable', `${what} is not JSON.`);
  }
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  throw new Fault('unreadable', `${what} is malformed at ${error.issues[0]?.path.join('.') || 'its top level'}.`);
}

/** Reads a file's exact bytes by lines, in bounded memory. */
export class Lines {
  /** The number of the next line, from 1. */
  line = 1;
  private readonly descriptor: number;
  private buffer = Buffer.alloc(CHUNK_BYTES);
  private unread = this.buffer.subarray(0, 0);
  private start = 0;

  private constructor(path: string) {
    sizeOf(path);
    this.descriptor = openSync(path, 'r');
  }

  static read<Result>(path: string, work: (lines: Lines) => Result): Result {
    const lines = new Lines(path);
    try {
      return work(lines);
    } finally {
      closeSync(lines.descriptor);
    }
  }

  get isAtEnd(): boolean {
    return this.start === this.unread.length && !this.fill();
  }

  /** The next `count` lines without the last newline, valid until the next call. Undefined if they do not end in time. */
  take(count = 1): Buffer | undefined {
    let length = 0;
    for (let found = 0; found < count;) {
      const newline = this.unread.indexOf(NEWLINE, this.start + length);
      length = (newline < 0 ? this.unread.length : newline + 1) - this.start;
      if (newline >= 0) found++;
      else if (!this.fill()) return undefined;
    }
    this.line += count;
    this.start += length;
    return this.unread.subarray(this.start - length, this.start - 1);
  }

  private fill(): boolean {
    const kept = this.unread.length - this.start;
    if (kept >= MAX_ITEM_BYTES) return false;
    if (kept === this.buffer.length) this.buffer = Buffer.alloc(2 * kept);
    this.unread.copy(this.buffer, 0, this.start);
    const added = readSync(this.descriptor, this.buffer, kept, this.buffer.length - kept, null);
    this.unread = this.buffer.subarray(0, kept + added);
    this.start = 0;
    return added > 0;
  }
}
