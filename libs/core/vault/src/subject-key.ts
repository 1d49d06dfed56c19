import { createHmac, createSecretKey, type KeyObject, randomBytes } from 'node:crypto';
import { decrypt, encrypt } from './cipher.js';

const KEY_BYTES = 32;

/** One subject's keys. Destroying them makes everything sealed or digested under them meaningless. */
export class SubjectKey {
  /** What the subject is called outside, such as the host's user id. It is kept nowhere but with the key. */
  readonly label: string;
  private readonly sealing: KeyObject;
  private readonly digesting: KeyObject;

  /** `material` is a sealing key, a digest key and the label, end to end. */
  constructor(material: Buffer) {
    this.sealing = createSecretKey(material.subarray(0, KEY_BYTES));
    this.digesting = createSecretKey(material.subarray(KEY_BYTES, 2 * KEY_BYTES));
    this.label = material.subarray(2 * KEY_BYTES).toString();
  }

  static newMaterial(label: string): Buffer {
    return Buffer.concat([randomBytes(2 * KEY_BYTES), Buffer.from(label)]);
  }

  /** The bytes that this key was made from. */
  material(): Buffer {
    return Buffer.concat([this.sealing.export(), this.digesting.export(), Buffer.from(this.label)]);
  }

  /** `binding` names what the text belongs to, usually an id, so that it cannot be passed off as another's. */
  seal(text: string, binding: string): string {
    return encrypt(this.sealing, Buffer.from(text), binding);
  }

  open(sealed: string, binding: string): string {
    return decrypt(this.sealing, sealed, binding).toString();
  }

  /** Returns undefined instead of throwing, for sealed text that a caller could have altered. */
  tryOpen(sealed: string, binding: string): string | undefined {
    try {
      return this.open(sealed, binding);
    } catch {
      return undefined;
    }
  }

  /** HMAC-SHA-256, in hexadecimal. */
  digest(text: string): string {
    return createHmac('sha256', this.digesting).update(text).digest('hex');
  }
}
