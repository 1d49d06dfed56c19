import { createPrivateKey, createPublicKey, hash, type KeyObject, sign, verify } from 'node:crypto';
import { Refusal } from '#core/refusal';
import { Fault } from './fault.js';

// Signed notes, as in c2sp.org/signed-note, with Ed25519 keys.

const ED25519 = 0x01;
const KEY_ID_BYTES = 4;
const MAX_SIGNATURES = 100;
/** What comes before the 32-byte seed in a PKCS #8 Ed25519 key (RFC 8410). */
const PKCS8_PREFIX = '302e020100300506032b657004220420';
const SIGNATURE_LINE = /^— ([^\s+]+) (\S+)$/;
// eslint-disable-next-line no-control-regex -- the specification forbids exactly these
const FORBIDDEN = /[\x00-\x09\x0b-\x1f\p{Cs}]/u;

/** Node's own decoder skips what it does not understand, so two texts could pass for one. */
export function fromBase64(text: string): Buffer | undefined {
  const bytes = Buffer.from(text, 'base64');
  return bytes.toString('base64') === text ? bytes : undefined;
}

export class VerifierKey {
  readonly id: Buffer;
  private readonly typed: Buffer;
  private readonly key: KeyObject;

  constructor(
    readonly name: string,
    publicKey: Buffer,
  ) {
    this.typed = Buffer.concat([Buffer.of(ED25519), publicKey]);
    this.id = hash('sha256', Buffer.concat([Buffer.from(`${name}\n`), this.typed]), 'buffer').subarray(0, KEY_ID_BYTES);
    this.key = createPublicKey({
      format: 'jwk',
      key: { kty: 'OKP', crv: 'Ed25519', x: publicKey.toString('base64url') },
    });
  }

  static parse(text: string): VerifierKey {
    const [, name = '', id, encoded = ''] = /^([^\s+]+)\+([0-9a-f]{8})\+(\S{44})$/.exec(text.trim()) ?? [];
    const typed = fromBase64(encoded);
    const key = typed?.length === 33 && typed[0] === ED25519 ? new VerifierKey(name, typed.subarray(1)) : undefined;
    if (key && key.id.toString('hex') === id) return key;
    throw new Refusal(
      'invalid',
      'invalid_key',
      'That is not a public key. It has the form NAME+ID+KEY, as `countersign audit key` prints it.',
    );
  }

  toString(): string {
    return `${this.name}+${this.id.toString('hex')}+${this.typed.toString('base64')}`;
  }

  /** The note's text. Other keys' signatures, such as a witness's, are passed over unless it must be `alone`. */
  open(note: string, what: string, { alone = false }: { alone?: boolean } = {}): string {
    const textEnd = note.lastIndexOf('\n\n') + 1;
    const lines = note.slice(textEnd + 1, -1).split('\n', MAX_SIGNATURES + 1);
    const malformed = (): Fault => new Fault('unreadable', `${what} is not a signed note.`);
    if (textEnd === 0 || !note.endsWith('\n') || FORBIDDEN.test(note) || lines.length > MAX_SIGNATURES)
      throw malformed();
    const own = lines.flatMap((line) => {
      const [, name, encoded = ''] = SIGNATURE_LINE.exec(line) ?? [];
      const bytes = fromBase64(encoded);
      if (!bytes || bytes.length <= KEY_ID_BYTES) throw malformed();
      return name === this.name && this.id.equals(bytes.subarray(0, KEY_ID_BYTES)) ? bytes.subarray(KEY_ID_BYTES) : [];
    });
    if (own.length === 0) throw new Fault('bad_signature', `${what} is not signed by this key.`);
    if (alone && lines.length > 1) throw new Fault('bad_signature', `A signature was added to ${what}.`);
    const text = note.slice(0, textEnd);
    if (own.every((signature) => verify(null, Buffer.from(text), this.key, signature))) return text;
    throw new Fault('bad_signature', `${what} was changed after it was signed.`);
  }
}

export class SigningKey {
  readonly verifier: VerifierKey;
  private readonly key: KeyObject;

  constructor(name: string, seedHex: string) {
    this.key = createPrivateKey({ key: Buffer.from(PKCS8_PREFIX + seedHex, 'hex'), format: 'der', type: 'pkcs8' });
    const { x = '' } = createPublicKey(this.key).export({ format: 'jwk' });
    this.verifier = new VerifierKey(name, Buffer.from(x, 'base64url'));
  }

  /** `text` ends with a newline. */
  sign(text: string): string {
    const { name, id } = this.verifier;
    return `${text}\n— ${name} ${Buffer.concat([id, sign(null, Buffer.from(text), this.key)]).toString('base64')}\n`;
  }
}
