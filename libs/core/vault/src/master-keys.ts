import { createHmac, createSecretKey, type KeyObject, randomBytes } from 'node:crypto';
import { Refusal } from '#core/refusal';
import { decrypt, encrypt } from './cipher.js';

/** 32 bytes in base64. */
export const MASTER_KEY_PATTERN = /^[A-Za-z0-9+/]{43}=$/;

export function newMasterKey(): string {
  return randomBytes(32).toString('base64');
}

export interface Wrapped {
  master_id: string;
  wrapped: string;
}

/** Names a key without giving it away. */
export function masterKeyId(base64: string): string {
  return createHmac('sha256', createSecretKey(base64, 'base64')).update('master key id').digest('hex').slice(0, 16);
}

/** The master keys that a process holds. The vault says which of them wraps. */
export class MasterKeys {
  /** What a new vault starts with, and what a rotation moves to. */
  readonly preferredId: string;
  private readonly keys = new Map<string, KeyObject>();

  /** `lookAgain` finds a key that a rotation has made since the process started. */
  constructor(
    preferred: string,
    others: readonly string[] = [],
    private readonly lookAgain: () => readonly string[] = () => [],
  ) {
    this.preferredId = masterKeyId(preferred);
    this.add([preferred, ...others]);
  }

  wrap(material: Buffer, subject: string, id: string): Wrapped {
    return { master_id: id, wrapped: encrypt(this.key(id), material, subject) };
  }

  unwrap({ master_id, wrapped }: Wrapped, subject: string): Buffer {
    return decrypt(this.key(master_id), wrapped, subject);
  }

  holds(id: string): boolean {
    if (!this.keys.has(id)) this.add(this.lookAgain());
    return this.keys.has(id);
  }

  private add(keys: readonly string[]): void {
    for (const base64 of keys) this.keys.set(masterKeyId(base64), createSecretKey(base64, 'base64'));
  }

  private key(id: string): KeyObject {
    const key = this.holds(id) && this.keys.get(id);
    if (!key) throw masterKeyMissing(id);
    return key;
  }
}

export function masterKeyMissing(id: string): Refusal {
  return new Refusal(
    'unavailable',
    'master_key_missing',
    `The vault is sealed with master key ${id}, which this process does not have.`,
  );
}
