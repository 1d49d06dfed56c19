import { crc32 } from 'node:zlib';

/** Wrong about 3% of new keys after a thousand. Beyond that it only saves fewer look-ups. */
const FILTER_BYTES = 1_024;
const PROBES = 3;

/** A Bloom filter of every key that a stream has ever filed. Nearly every key asked for is new, and it knows that. */
export class KeyFilter {
  constructor(readonly bits: Uint8Array = new Uint8Array(FILTER_BYTES)) {}

  mayHold(key: string): boolean {
    return this.probe(key, false);
  }

  /** Returns whether it may have held the key already. */
  add(key: string): boolean {
    return this.probe(key, true);
  }

  private probe(key: string, set: boolean): boolean {
    const hash = crc32(key);
    let allSet = true;
    for (let probe = 0; probe < PROBES; probe++) {
      const bit = (hash + probe * ((hash >>> 16) | 1)) % (FILTER_BYTES * 8);
      const byte = this.bits[bit >> 3] ?? 0;
      const mask = 1 << (bit & 7);
      allSet &&= (byte & mask) !== 0;
      if (set) this.bits[bit >> 3] = byte | mask;
    }
    return allSet;
  }
}
