import { hash } from 'node:crypto';

const IDENTITY_LENGTH = 32;
const FIRST_CAPACITY = 1024;
const MAX_LOAD = 0.7;
// A slot is the two halves of a 64-bit digest, then a count, which is 0 while the slot is free.
const SLOT = 3;

/**
 * Gives each row a digest of its key, and numbers the rows of a file that share one. Imported rows are stored under
 * these, so a change to a key or to the digest would import every old statement a second time.
 */
export class Identities {
  // A Map of a million strings would take five times the memory.
  private slots = new Uint32Array(FIRST_CAPACITY * SLOT);
  private used = 0;

  next(key: string): string {
    const digest = hash('sha256', key).slice(0, IDENTITY_LENGTH);
    const count = this.add(parseInt(digest.slice(0, 8), 16), parseInt(digest.slice(8, 16), 16), 1);
    if (count > 1) return `${digest}-${count}`;
    this.used += 1;
    if (this.used * SLOT > this.slots.length * MAX_LOAD) this.grow();
    return digest;
  }

  private add(high: number, low: number, count: number): number {
    const { slots } = this;
    let at = (high & (slots.length / SLOT - 1)) * SLOT;
    while (slots[at + 2] !== 0 && (slots[at] !== high || slots[at + 1] !== low)) at = (at + SLOT) % slots.length;
    slots[at] = high;
    slots[at + 1] = low;
    return (slots[at + 2] = (slots[at + 2] ?? 0) + count);
  }

  private grow(): void {
    const old = this.slots;
    this.slots = new Uint32Array(old.length * 2);
    for (let at = 0; at < old.length; at += SLOT) {
      const count = old[at + 2] ?? 0;
      if (count > 0) this.add(old[at] ?? 0, old[at + 1] ?? 0, count);
    }
  }
}
