import { hash } from 'node:crypto';
import type { Slice } from './domain/slice.js';
import { slicesOf } from './stream-state.js';

/** Raise it when `Snapshot`, a key's checksum, the key filter or the key sums change. */
export const SNAPSHOT_FORMAT = 3;
const DIGEST_LENGTH = 16;

/** What is stored about a stream is used only while it carries these. */
export interface StreamVersions {
  /** Of all the stream's slices. A snapshot and a fallback state carry it. */
  readonly state: string;
  /** Of those that file keys. The stream's rows in the key index carry it, and so outlive changes to the others. */
  readonly keys: string;
}

/** Digests of the names and versions of each stream's own slices, so that a change to a slice concerns no other stream. */
export class SliceVersions {
  /** Longest first: the longest prefix that a stream has tells which slices it has. */
  private readonly byPrefix: readonly (StreamVersions & { readonly prefix: string })[];

  constructor(slices: readonly Slice[]) {
    const prefixes = [...new Set(slices.map(({ streams }) => streams))].sort((a, b) => b.length - a.length);
    this.byPrefix = prefixes.map((prefix) => ({ prefix, ...versionsOf(slicesOf(slices, prefix)) }));
  }

  of(stream: string): StreamVersions {
    return this.byPrefix.find(({ prefix }) => stream.startsWith(prefix)) ?? versionsOf([]);
  }
}

function versionsOf(slices: readonly Slice[]): StreamVersions {
  return { state: digestOf(slices), keys: digestOf(slices.filter((slice) => slice.keysOf !== undefined)) };
}

function digestOf(slices: readonly Slice[]): string {
  const names = slices.map(({ name, version }) => `${name}.${version}`).sort();
  return hash('sha256', [SNAPSHOT_FORMAT, ...names].join(' ')).slice(0, DIGEST_LENGTH);
}
