/** Wrong about 3% of new keys after a thousand. Beyond that it only saves fewer look-ups. */
const FILTER_BYTES = 1_024;
const PROBES = 3;

/** A Bloom filter of keys' checksums. Nearly every key asked for is new, and it knows that. */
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
