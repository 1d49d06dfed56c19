import { createHmac, createSecretKey, type KeyObject, randomBytes } from 'node:crypto';
import { Refusal } from '#refusal';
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

/** The first key wraps. The others only unwrap, for the time of a rotation. */
export class MasterKeys {
  readonly currentId: string;
  private readonly keys = new Map<string, KeyObject>();

  constructor(current: string, ...others: string[]) {
    this.currentId = this.add(current);
    for (const other of others) this.add(other);
  }

  wrap(material: Buffer, subject: string): Wrapped {
    return { master_id: this.currentId, wrapped: encrypt(this.key(this.currentId), material, subject) };
  }

  unwrap({ master_id, wrapped }: Wrapped, subject: string): Buffer {
    return decrypt(this.key(master_id), wrapped, subject);
  }

  private add(base64: string): string {
    const key = createSecretKey(base64, 'base64');
    const id = createHmac('sha256', key).update('master key id').digest('hex').slice(0, 16);
    this.keys.set(id, key);
    return id;
  }

  private key(id: string): KeyObject {
    const key = this.keys.get(id);
    if (key) return key;
    throw new Refusal(
      'unavailable',
      'master_key_missing',
      `The vault was sealed with master key ${id}, which this process does not have.`,
    );
  }
}
