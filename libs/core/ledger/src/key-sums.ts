/** A row of the key index: the checksum of a key, and the first revision of a commit that holds it. */
export interface KeyRow {
  readonly key: number;
  readonly revision: number;
}

export const SUM_BYTES = 4;
/** Checksums are signed, and buckets are counted from the lowest. */
export const LOWEST_KEY = -(2 ** 31);
/** A row adds `key + revision * REVISION_WEIGHT + 1` to its bucket's sum. */
export const REVISION_WEIGHT = 40_503;
const FEWEST_BUCKETS = 16;
/** On average. A look-up adds up one bucket, so this bounds its cost however long the stream is. */
const MAX_ROWS_PER_BUCKET = 32;

/**
 * What one stream's rows in the key index add up to, modulo 2³², for each of several equal ranges of keys. A missing row
 * looks just like a key that was never used, so a look-up is believed only if the rows around its key have this sum.
 */
export class KeySums {
  constructor(
    readonly bytes: Buffer,
    public rows: number,
  ) {}

  /** With room for the rows to double, or with as many buckets as another. */
  static of(rows: readonly KeyRow[], like?: KeySums): KeySums {
    const buckets = Math.max(FEWEST_BUCKETS, 2 ** Math.ceil(Math.log2((2 * rows.length) / MAX_ROWS_PER_BUCKET)));
    return new KeySums(Buffer.alloc(like?.bytes.length ?? buckets * SUM_BYTES), 0).add(rows);
  }

  get bucketWidth(): number {
    return (2 ** 32 * SUM_BYTES) / this.bytes.length;
  }

  get isCrowded(): boolean {
    return this.rows > (this.bytes.length / SUM_BYTES) * MAX_ROWS_PER_BUCKET;
  }

  add(rows: readonly KeyRow[]): this {
    const { bytes, bucketWidth } = this;
    for (const { key, revision } of rows) {
      const offset = Math.floor((key - LOWEST_KEY) / bucketWidth) * SUM_BYTES;
      bytes.writeUInt32BE((bytes.readUInt32BE(offset) + key + revision * REVISION_WEIGHT + 1) >>> 0, offset);
    }
    this.rows += rows.length;
    return this;
  }

  areOf(rows: readonly KeyRow[]): boolean {
    return KeySums.of(rows, this).bytes.equals(this.bytes);
  }
}

/** `recorded` is one bucket's bytes. `counted` is what the database has added up, and null for no rows. */
export function isSameSum(recorded: Uint8Array | null, counted: number | null): boolean {
  return recorded?.length === SUM_BYTES && Buffer.from(recorded).readUInt32BE() === (counted ?? 0) >>> 0;
}
