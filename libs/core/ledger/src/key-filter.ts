/** Gives 3% false positives at 1,000 keys, and 92% at 10,000. A false positive costs only a look-up. */
const FILTER_BYTES = 1_024;
const PROBES = 3;

/**
 * A Bloom filter of the checksums of a stream's older keys. Nearly every key that a payment asks for is new, and the filter
 * says so without the key index. Otherwise, while the index is being rebuilt, each payment would read its whole stream.
 */
export class KeyFilter {
  constructor(readonly bits: Uint8Array = new Uint8Array(FILTER_BYTES)) {}

  mayHold(checksum: number): boolean {
    for (let probe = 0; probe < PROBES; probe++) {
      const bit = bitOf(checksum, probe);
      if (((this.bits[bit >> 3] ?? 0) & (1 << (bit & 7))) === 0) return false;
    }
    return true;
  }

  add(checksum: number): void {
    for (let probe = 0; probe < PROBES; probe++) {
      const bit = bitOf(checksum, probe);
      this.bits[bit >> 3] = (this.bits[bit >> 3] ?? 0) | (1 << (bit & 7));
    }
  }
}

function bitOf(checksum: number, probe: number): number {
  return (checksum + probe * ((checksum >>> 16) | 1)) & (FILTER_BYTES * 8 - 1);
}
